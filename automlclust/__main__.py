"""`python -m automlclust`."""

import sys

from automlclust.cli import main

if __name__ == "__main__":
    sys.exit(main())
