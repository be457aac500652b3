"""Turns free text into a stable type, by masking the parts that change from line to line.

A type must be the same on every worker and after every restart, so nothing is learned: a line's
template depends on that line alone. Merging two alarms does more harm than splitting one, so a
plain word is masked only where the word before it says that it names someone or something.
"""

import re
from functools import lru_cache
from typing import Any

from foreshock_worker.formats.spelling import as_it_looks

MASK = "<*>"
# A stack trace or a dump is told apart by how it starts.
LONGEST_LINE = 1000
LONGEST_TEMPLATE = 300


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DAYS_AND_MONTHS = _words(
    "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
)
# In `user=bob`, the value says who or which. In `state=down` it says what happened.
NAMING = re.compile(
    r"(?i).*(user|name|host|id|file|path|dir|ur[il]|addr|address|tty|pwd|command|cmd|token|key)"
    r"|from|to|by|src|dst|client|server|peer|account|group|node|pod|comm|exe|acct"
)
TELLING = _words("state status code errno result reason level severity")
# These go on a sentence, as in `user not found`, and are nobody's name.
AFTER_USER = _words(
    "authentication login logged logout session account password not is has was does unknown "
    "locked added created deleted removed disabled enabled failed denied from"
)
# Vendors' message codes, classes of exceptions, and systemd's units.
CODE = re.compile(
    r"%[A-Z][A-Z\d_]*(-[A-Z\d_]+)+|[A-Z]{3}-\d{5}|([a-z]+\.)+[A-Z][A-Za-z]+(Error|Exception)"
    r"|[a-z_-]+\.(service|socket|timer|target)"
)
CODE_ENDINGS = ("Error", "Exception", ".service", ".socket", ".timer", ".target")
# A gloss is one word that changes, such as the name of an address, and may be left empty.
TAIL = re.compile(r" (?:(?:[KMGTk]i?)?B\b|\((?:[^\s()]*[.][^\s().]+|[\d:]*)\))")


class Masks:
    """The built-in masks, after the user's own regular expressions."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        self.patterns = tuple([re.compile(pattern) for pattern in patterns])

    def apply(self, value: Any) -> Any:
        """Mask a field's text. Numbers are left alone."""
        if type(value) is list:
            return [self.apply(item) for item in value]
        if type(value) is tuple:
            # In `a+b`, one word before the text is a program or a code, such as `ospf6d` or `4625`.
            *firsts, last = value
            names = [self.apply(part) if " " in str(part) else part for part in firsts]
            return (*names, self.apply(last))
        if type(value) is bytes:
            value = value.decode(errors="replace")
        if type(value) is not str:
            return value
        line = value[:LONGEST_LINE]
        # Spare spaces make no difference to the masks, and go when the type is checked.
        if not line.isascii() or "\x1b" in line:
            line = as_it_looks(line)
        for pattern in self.patterns:
            line = pattern.sub(_masked, line)
        return template_of(line)[:LONGEST_TEMPLATE]


def _masked(found: re.Match[str]) -> str:
    """A digit, so that it joins the changing text around it in one mask."""
    return "0" if found[0] else ""


def template_of(line: str) -> str:
    """The line with one mask for each run of changing words."""
    pieces: list[str] = []
    copied_to = at = previous_start = previous_end = 0
    while at < len(line):
        if _is_separator(line[at]):
            at += 1
            continue
        start = at
        while at < len(line) and ("a" <= line[at] <= "z" or not _is_separator(line[at])):
            at += 1
        end = at
        while end > start + 1 and line[end - 1] in ".!?":
            end -= 1
        if _changes(line, start, end, previous_start, previous_end):
            if not (pieces and _only_joins(line, copied_to, start)):
                pieces.append(line[copied_to:start])
                pieces.append(MASK)
            copied_to = end = _past_its_tail(line, start, end)
            at = max(at, end)
        previous_start, previous_end = start, end
    pieces.append(line[copied_to:])
    return "".join(pieces)


def _is_separator(letter: str) -> bool:
    return letter <= " " or letter in "=:,;()[]{}<>\"'|"


def _only_joins(line: str, start: int, end: int) -> bool:
    """Whether two masks are parts of one value, such as a time, an address or a list."""
    while start < end and (line[start] <= " " or line[start] in ":,."):
        start += 1
    return start == end


def _past_its_tail(line: str, start: int, end: int) -> int:
    """What follows a value and changes with it: a URL's query, a size's unit, or a gloss."""
    if end + 1 >= len(line):
        return end
    if line[end] == "=" and line.find("?", start, end) >= 0:
        while end < len(line) and line[end] not in " \"'":
            end += 1
    elif line[end] == " " and line[end + 1] in "(BKMGTk" and (tail := TAIL.match(line, end)):
        return tail.end()
    return end


def _changes(line: str, start: int, end: int, previous_start: int, previous_end: int) -> bool:
    """Whether a word changes from line to line, by its letters and by the word before it."""
    is_value = previous_end > 0 and line[previous_end] == "="
    is_value = is_value and (start == previous_end + 1 or line[start - 1] in "\"'")
    if _looks_changing(line, start, end):
        if is_value and end - start <= 3 and line[previous_start:previous_end].lower() in TELLING:
            return False
        return not (_may_be_code(line, start, end) and CODE.fullmatch(line, start, end))
    if is_value:
        return _is_naming(line[previous_start:previous_end])
    may_follow_user = previous_end - previous_start == 4 and line[previous_start + 1] == "s"
    if may_follow_user and line[previous_start:start] in ("user ", "User ", "user '", 'user "'):
        return line[start:end] not in AFTER_USER
    may_follow_for = start == previous_start + 4 and line[previous_start] == "f"
    if (
        may_follow_for
        and line.startswith("for ", previous_start)
        and line.startswith(" from ", end)
    ):
        return True  # As in sshd's `for root from`.
    return end - start == 3 and "A" <= line[start] <= "W" and line[start:end] in DAYS_AND_MONTHS


@lru_cache(maxsize=1024)
def _is_naming(word: str) -> bool:
    return NAMING.fullmatch(word) is not None


def _looks_changing(line: str, start: int, end: int) -> bool:
    """A word with a digit, a path, a dotted name, an address, or a number in hexadecimal."""
    slashes = 0
    is_hex = True
    for index in range(start, end):
        letter = line[index]
        if "0" <= letter <= "9" or letter == "@":
            return True
        if letter == "." and start + 1 < index < end - 1 and line[index - 1] != ".":
            return True
        if letter in "/\\":
            # One slash between words, as in `I/O` or `up/down`, makes no path.
            slashes += 2 if end > start + 1 and (index == start or line[start] in ".~") else 1
        is_hex = is_hex and ("a" <= letter <= "f" or "A" <= letter <= "F")
    return slashes > 1 or (is_hex and (end - start >= 8 or _is_in_address(line, start, end)))


def _is_in_address(line: str, start: int, end: int) -> bool:
    """As `ab` is in `00:ab:12` and `fe80::ab`."""
    if start > 1 and line[start - 1] == ":" and line[start - 2] in ":0123456789abcdefABCDEF":
        return True
    return end + 1 < len(line) and line[end] == ":" and line[end + 1] != " "


def _may_be_code(line: str, start: int, end: int) -> bool:
    """Spares most words the regular expression."""
    if line[start] == "%" or (end - start == 9 and line[start + 3] == "-"):
        return True
    return (
        "a" <= line[start] <= "z"
        and line[end - 1] in "rnet"
        and line.endswith(CODE_ENDINGS, start, end)
    )
