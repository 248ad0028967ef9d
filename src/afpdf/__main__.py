import sys

from afpdf.cli import main

sys.exit(main())
