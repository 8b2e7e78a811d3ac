"""With this folder on PYTHONPATH, what the launcher starts is forked from the server too."""

import os
import sys

if sys.orig_argv[1:4] == ["-P", "-m", "brain"]:
    import forking

    forking.run(os.environ["BRAIN_TESTS_SERVER"], sys.orig_argv[4:])
