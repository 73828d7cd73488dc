from termwise.cli.main import main

main()
