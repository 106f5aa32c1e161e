"""Run as `python -m theory`."""

from theory.cli import main

main()
