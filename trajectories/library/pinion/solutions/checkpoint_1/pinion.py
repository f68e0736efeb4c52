"""A dependency resolver over a local index."""

import sys

from pinionlib.cli import main

if __name__ == "__main__":
    sys.exit(main())
