"""One spelling for all the texts that look the same."""

import re
from unicodedata import normalize

# Padding, soft hyphens, zero-width spaces, byte-order marks, and the marks of direction that
# Windows puts in dates. Joiners stay, since they change how some scripts look.
INVISIBLE = dict.fromkeys(map(ord, "\0\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))
COLOUR = r"\x1b\[[\d;]*m"
JOINERS = "\u200c\u200d"


def as_it_looks(text: str) -> str:
    """With accents composed, nothing invisible, and single plain spaces only between words."""
    if _is_plain(text):
        return text
    if "\x1b" in text:
        text = re.sub(COLOUR, "", text)
    return normalize("NFC", " ".join(text.translate(INVISIBLE).split()).strip(JOINERS + " "))


def _is_plain(text: str) -> bool:
    """Whether it is printable ASCII with no space to spare, as nearly every name is."""
    after_space = True
    for letter in text:
        if not " " <= letter <= "~" or (after_space and letter == " "):
            return False
        after_space = letter == " "
    return not after_space
