import sys

from ccgparse.cli import main

sys.exit(main())
