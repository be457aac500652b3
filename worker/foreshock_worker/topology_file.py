"""The `topology` setting for commands: reads it, and says where it and the keys do not agree."""

from collections.abc import Iterable

from foreshock.topology import Topology
from foreshock.values import SettingError
from foreshock_worker.errors import UsageError, counted, listed


def read_topology(setting: str | None) -> Topology | None:
    if setting is None:
        return None
    from foreshock.topology_csv import topology_of
    from foreshock_worker.formats.spelling import as_it_looks

    try:
        return topology_of(setting, as_it_looks)
    except SettingError as error:
        raise UsageError(str(error)) from None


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
