import sys

from tarifflib.cli import main

sys.exit(main())
