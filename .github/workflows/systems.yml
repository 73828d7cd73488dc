# The README's commands on real Windows and macOS. This has not been run yet.
name: systems
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: python -m pip install -r requirements.txt
      - run: termwise translate termbases/manual.txt -t termbases/pumps.tbx --from en --to es --model smollm2-135m -o -
      - run: python -m pip install -e ".[test]"
      - run: pytest -q
