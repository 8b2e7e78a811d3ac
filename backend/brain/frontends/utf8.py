"""File names are UTF-8 in every locale, since processes with different locales share one store."""

import os
import sys


def restart_in_utf8_mode() -> None:
    """Returns only if this process already reads names as UTF-8, which is nearly always."""
    if sys.getfilesystemencoding() != "utf-8":
        arguments = [text.encode(errors="surrogateescape") for text in sys.orig_argv[1:]]
        os.execv(sys.executable, [os.fsencode(sys.executable), b"-X", b"utf8", *arguments])
