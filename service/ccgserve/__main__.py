import sys

from ccgserve.cli import main

sys.exit(main())
