"""Reads the `topology` setting, and says where the file and the keys do not agree."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from foreshock.topology import WHOLE_POOL, Topology
from foreshock_worker.errors import UsageError, counted, listed

LARGEST_BYTES = 64 * 2**20
DELIMITERS = ",;\t|"


def read_topology(setting: str | None) -> Topology | None:
    """Raises UsageError, with the cause, for a file that cannot be read whole."""
    if setting is None:
        return None
    if setting == WHOLE_POOL:
        return Topology(whole_pool=True)
    try:
        return Topology(list(_links(_lines(Path(setting)))))
    except OSError as error:
        raise UsageError(f"topology: cannot read {setting}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"topology: {setting} is not UTF-8 text; save it as such") from None
    except (ValueError, csv.Error) as error:
        raise UsageError(f"topology: {setting}: {error}") from None


def misfit_notes(topology: Topology | None, keys: Iterable[tuple[str, str | None]]) -> list[str]:
    """Lines for the user about keys, each given with its pool."""
    if topology is None:
        return []
    unknown, crossing = topology.misfits(keys)
    notes = []
    if unknown:
        notes.append(
            f"The topology gives no neighbours to {counted(len(unknown), 'key')}: {listed(unknown)}"
        )
    if crossing:
        links = listed([f"{one} - {other}" for one, other in crossing])
        notes.append(f"Left out {counted(len(crossing), 'link')} between two pools: {links}")
    return notes


def _lines(path: Path) -> list[str]:
    with path.open("rb") as file:
        data = file.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise ValueError(f"it is over {LARGEST_BYTES >> 20} MiB")
    return data.decode("utf-8-sig").splitlines()


def _links(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The header is the first row with two cells, so a title may stand above it."""
    delimiter = max(DELIMITERS, key=lambda each: sum(each in line for line in lines[:100]))
    rows, has_header = csv.reader(lines, delimiter=delimiter, strict=True), False
    for row in rows:
        one, other = (cell.strip() for cell in [*row, "", ""][:2])
        if has_header and one and other:
            yield one, other
        elif has_header and (one or other):
            raise ValueError(f"line {rows.line_num} names one key, and a link needs two")
        has_header = has_header or bool(one and other)
    if not has_header:
        raise ValueError("expected a header, and then two neighbouring keys on each line")
