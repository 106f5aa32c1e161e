"""Run as `python -m theory`."""

from _lemmacheck import main

main()
