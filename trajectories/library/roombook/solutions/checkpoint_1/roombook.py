"""An HTTP service that books meeting rooms."""

from roombooklib.server import main

if __name__ == "__main__":
    main()
