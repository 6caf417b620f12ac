"""Run the command line as `python -m gdag`."""

from gdag.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
