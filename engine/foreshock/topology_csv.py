"""Reads the `topology` setting. It is the one file that the engine opens, and only when asked."""

import csv
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import Path

from foreshock.topology import WHOLE_POOL, Topology
from foreshock.values import SettingError

LARGEST_BYTES = 64 * 2**20
DELIMITERS = ",;\t|"


def topology_of(setting: str, tidy: Callable[[str], str] = str.strip) -> Topology:
    """`tidy` spells keys as events have them. Raises SettingError unless all can be read."""
    if setting == WHOLE_POOL:
        return Topology(whole_pool=True)
    try:
        return Topology(list(_links(_lines(Path(setting)), tidy)))
    except OSError as error:
        raise SettingError(f"topology: cannot read {setting}: {error.strerror}") from None
    except UnicodeError:
        raise SettingError(f"topology: {setting} is not UTF-8 text; save it as such") from None
    except (ValueError, csv.Error) as error:
        raise SettingError(f"topology: {setting}: {error}") from None


def _lines(path: Path) -> list[str]:
    with path.open("rb") as file:
        data = file.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise ValueError(f"it is over {LARGEST_BYTES >> 20} MiB")
    return list(StringIO(data.decode("utf-8-sig"), newline=""))


def _links(lines: list[str], tidy: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """The header is the first row with two cells, so a title may stand above it."""
    delimiter = max(DELIMITERS, key=lambda each: sum(each in line for line in lines[:100]))
    rows, has_header = csv.reader(lines, delimiter=delimiter, strict=True), False
    for row in rows:
        one, other = map(tidy, [*row, "", ""][:2])
        if has_header and one and other:
            yield one, other
        elif has_header and (one or other):
            raise ValueError(f"line {rows.line_num} names one key, and a link needs two")
        has_header = has_header or bool(one and other)
    if not has_header:
        raise ValueError("expected a header, and then two neighbouring keys on each line")
