"""Noticing an event that Windows PowerShell read in the system's code page, and not as UTF-8."""

import re

GARBLED = (
    "Windows PowerShell 5.1 garbled the text of an event, so guards and recall miss what is not "
    "ASCII. Run `brain init` again. If it goes on, as it does with a hook file that is in git, "
    'switch on "Use Unicode UTF-8" in the Region settings of Windows'
)

_CODE_PAGES = ("cp932", "cp1252", "gbk")
# Python cannot write back the five bytes that cp1252 leaves unassigned. Their neighbour will do.
_UNASSIGNED = dict.fromkeys((0x81, 0x8D, 0x8F, 0x90, 0x9D, 0xFFFD), "€")
# Japanese or Chinese in UTF-8. Text in a code page seldom has two such characters by chance.
_WIDE_CHARACTER = re.compile(rb"[\xe3-\xe9\xef][\x80-\xbf]{2}")


def is_garbled(text: str) -> bool:
    """Whether `text`, written in a code page, turns out to be mostly UTF-8."""
    text = text.translate(_UNASSIGNED)
    for code_page in _CODE_PAGES:
        data = text.encode(code_page, "replace")
        found = len(_WIDE_CHARACTER.findall(data))
        # Reading in the wrong code page loses some bytes for good.
        if found >= 2 and 3 * found > sum(byte > 0x7F for byte in data) / 2:
            return True
    return False
