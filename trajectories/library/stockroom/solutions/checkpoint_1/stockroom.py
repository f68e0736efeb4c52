"""Keep a small firm's inventory."""

import sys

from stockroomlib.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
