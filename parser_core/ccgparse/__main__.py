import sys

from ccgparse.commands.main import main

sys.exit(main())
