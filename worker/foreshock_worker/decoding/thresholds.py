"""Turns numeric readings into events.

Each reading is judged alone. Emitting only when a value crosses would need the reading before it,
which another partition or worker may hold, or which may come late. Runs are collapsed afterwards
by `debounce`, which sees the key's whole history in time order.
"""

import math
import re
from typing import Any

from foreshock_worker.decoding.fields import Columns, Condition, Field, described
from foreshock_worker.decoding.rejection import Rejection
from foreshock_worker.decoding.settings import NONE, Threshold

# Three digits after the comma could be thousands.
DECIMAL_COMMA = re.compile(r"\s*-?(0,\d+|\d+,(\d\d?|\d{4,}))\s*")


class Gauge:
    """A threshold, ready to be held against events."""

    def __init__(self, threshold: Threshold, columns: Columns | None) -> None:
        self.type = threshold.type
        self.resolution_ms = threshold.resolution_ms
        self._field = Field(threshold.field, columns)
        self._where = [Condition(each, columns) for each in threshold.where if each != NONE]
        self._lowest = -math.inf if threshold.below is None else threshold.below
        self._highest = math.inf if threshold.above is None else threshold.above

    def is_passed(self, item: Any, root: Any, message: Any) -> bool:
        value = self._field.find(item, root, message)
        if value is None or not all(each.holds(item, root, message) for each in self._where):
            return False
        return not self._lowest <= self._reading(value) <= self._highest

    def _reading(self, value: Any) -> float:
        if type(value) is str and DECIMAL_COMMA.fullmatch(value):
            value = value.replace(",", ".")
        try:
            if math.isfinite(reading := float(value)):
                return reading
        except (TypeError, ValueError, OverflowError):
            pass
        detail = f"{self._field.expression} is {described(value)}, not a number"
        raise Rejection("bad_value", detail)
