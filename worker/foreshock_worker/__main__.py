"""`python -m foreshock_worker` is the `foreshock` command."""

import sys

from foreshock_worker.cli import main

sys.exit(main())
