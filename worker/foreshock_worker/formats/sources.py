"""Which input settings apply to which topic or file."""

import os
from fnmatch import fnmatch

from foreshock_worker.config import Config
from foreshock_worker.errors import UsageError
from foreshock_worker.formats.decoder import Decoder
from foreshock_worker.formats.layout import Layout, layout_of
from foreshock_worker.formats.settings import DEFAULT_TOPIC, Input, Selection, Topics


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
    layout = layout_of(own[0] if own else given, config.get(Selection))
    if layout.input.input_format not in (None, "json", "msgpack"):
        raise UsageError(f"input-format: the topic {topic} can be read as json or msgpack only")
    return Decoder(layout)


def file_layout(path: str, config: Config) -> Layout:
    """That of the first source with a glob for the file's path or name, else the general one."""
    given = config.get(Input)
    for source in given.sources:
        if any(fnmatch(name, g) for g in source.files for name in (path, os.path.basename(path))):
            return layout_of(source, config.get(Selection))
    return layout_of(given, config.get(Selection))
