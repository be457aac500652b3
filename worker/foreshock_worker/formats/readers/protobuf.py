"""Protobuf: messages through a Schema Registry or a `.proto` file, and files of such messages."""

from foreshock_worker.formats.catalogue import needing
from foreshock_worker.formats.protocol import File, Mappers
from foreshock_worker.formats.schemas.delimited import delimited, varint_size
from foreshock_worker.formats.schemas.framing import SchemaFormat
from foreshock_worker.formats.shape import Shape
from foreshock_worker.formats.sink import Sink

with needing("protobuf"):
    from foreshock_worker.formats.schemas.protobuf import ProtobufSchema


class Protobuf(SchemaFormat):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, ProtobufSchema.from_file)

    def read(self, file: File, mappers: Mappers, sink: Sink) -> None:
        """Each message follows its size, as Java's `writeDelimitedTo` puts it."""
        self.read_payloads(delimited(file.binary(), varint_size), mappers(), sink)
