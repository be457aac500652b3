"""One copy of a value for all the keys that hold it. A fleet's keys are much alike."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=16_384)
def shared(value: Hashable) -> Any:
    """An equal value that was seen lately, or else this one."""
    return value
