"""`python -m report` is `cluster-report`."""

import sys

from report.cli import main

sys.exit(main())
