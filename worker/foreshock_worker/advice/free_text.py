"""Notices types that are free text, of which few are ever the same."""

import re

from foreshock_worker.errors import quoted
from foreshock_worker.formats.templates import MASK, Masks

# Enough to judge by, and quick on a file of any size.
SAMPLE = 5000
# `alarm 7` is a name, and `disk 7 is full` a sentence.
FEWEST_WORDS = 3
# Types that each come this often are a fixed set, whose numbers tell alarms apart.
MOST_REPEATS = 50


def free_text(types: list[str]) -> list[str]:
    """A sentence that suggests `--templates`, if most types are sentences that it would mask."""
    sample = types[:: len(types) // SAMPLE + 1]
    names, masks = set(sample), Masks(())
    if len(sample) >= MOST_REPEATS * len(names) or any(MASK in name for name in names):
        return []
    masked = [name for name in names if _would_be_masked(name, masks)]
    if len(masked) <= len(names) / 2:
        return []
    return [f"The types look like free text, such as {quoted(min(masked))}: add --templates"]


def _would_be_masked(name: str, masks: Masks) -> bool:
    """What stands before the first slash may be another field, such as the program."""
    text = re.sub(r"^[^ /]+/", "", name)
    return len(text.split()) >= FEWEST_WORDS and masks.apply(text) != text
