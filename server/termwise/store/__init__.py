"""What Termwise keeps between runs, in SQLite and plain files."""
