"""Which input settings apply to which topic or file."""

import os
from dataclasses import replace
from fnmatch import fnmatch

from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError
from foreshock_worker.formats.catalogue import FORMATS
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.formats.settings import DEFAULT_TOPIC, Input, Selection, Source, Topics
from foreshock_worker.formats.shape import shape_of


def topic_decoders(config: Config) -> dict[str, Decoder]:
    """Every input topic, with its decoder."""
    given = config.get(Input)
    topics = [*config.get(Topics).topics, *(t for source in given.sources for t in source.topics)]
    return {topic: topic_decoder(topic, config) for topic in topics or [DEFAULT_TOPIC]}


def topic_decoder(topic: str, config: Config) -> Decoder:
    given = config.get(Input)
    own = [source for source in given.sources if topic in source.topics]
    if len(own) > 1:
        raise UsageError(f"sources: the topic {topic} is in more than one")
    shape = shape_of(_with_registry(own[0], given) if own else given, config.get(Selection))
    if FORMATS[shape.format].only_files:
        raise UsageError(f"input-format: {shape.format} is for files, not for the topic {topic}")
    return Decoder(shape)


def plain_decoder(pool: str | None, ignore: tuple[str, ...] = ()) -> Decoder:
    """For events that Foreshock wrote in the plain shape, which keep their pool in `pool`."""
    return Decoder(shape_of(Input(), Selection(pool if pool in (None, "all") else "pool", ignore)))


def file_input(path: str, config: Config) -> Input:
    """That of the first source with a glob for the file's path or name, else the general one."""
    given = config.get(Input)
    for source in given.sources:
        if any(fnmatch(name, g) for g in source.files for name in (path, os.path.basename(path))):
            return _with_registry(source, given)
    return given


def _with_registry(source: Source, general: Input) -> Source:
    """A registry serves a whole cluster, and its password belongs in a variable, not a table."""
    if source.schema_registry:
        return source
    return replace(
        source,
        schema_registry=general.schema_registry,
        schema_registry_property=general.schema_registry_property,
        schema_registry_from_file=general.schema_registry_from_file,
    )
