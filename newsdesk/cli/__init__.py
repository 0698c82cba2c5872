"""The command line: argument parsing and printing only. A command imports what it needs."""
