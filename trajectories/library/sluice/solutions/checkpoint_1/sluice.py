import sys

from sluicelib.cli import main

sys.exit(main())
