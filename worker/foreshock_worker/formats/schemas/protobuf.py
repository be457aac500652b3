"""Compiles Protobuf schemas with protoc, and reads messages by them."""

import base64
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import grpc_tools
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError

from foreshock_worker.errors import UsageError, printable, quoted
from foreshock_worker.formats.rejection import Rejection, Unavailable
from foreshock_worker.formats.schemas.delimited import varint_size
from foreshock_worker.formats.schemas.messages import MessageType

MAIN = "foreshock_main.proto"
COMPILE_S = 60
# A registry has these built in, so a schema imports them with no reference.
BUILT_IN = re.compile(r"(google/protobuf|google/type|confluent|confluent/types?)/\w+\.proto")
IMPORT = re.compile(r"""\bimport\s+(?:public\s+|weak\s+)?["']([^"']+)["']""")
DEEPEST_TYPE = 100


class ProtobufSchema:
    """Raises a Rejection for a schema that cannot be used."""

    def __init__(self, files: "_Files", name: str) -> None:
        self._file = files.pool.FindFileByName(name)
        self._known: dict[str, MessageType] = {}
        self._first: Any = self._parser([0]) if self._file.message_types_by_name else None

    @classmethod
    def from_registry(cls, text: str, imported: dict[str, str]) -> Self:
        files = _Files()
        for name, each in [*imported.items(), (MAIN, text)]:
            files.add_text(name, each)
        return cls(files, MAIN)

    @classmethod
    def from_file(cls, setting: str) -> Callable[[bytes], Any]:
        """`FILE.proto` reads its first message type, and `FILE.proto:Name` another."""
        written, _, name = setting.partition(".proto:")
        path, files = Path(f"{written}.proto" if name else written), _Files()
        files.add_built_ins(IMPORT.findall(path.read_text("utf-8", "replace")))
        files.compile(path.parent, path.name)
        schema = cls(files, path.name)
        names = list(schema._file.message_types_by_name)
        if not names or (name and name not in names):
            raise Rejection("malformed", f"it has no message {name}".strip())
        return schema._parser([names.index(name) if name else 0])

    def read(self, payload: bytes, start: int) -> Any:
        """A framed payload gives the place of its type in the file: a lone zero for the first."""
        if self._first and len(payload) > start and payload[start] == 0:
            return self._first(payload[start + 1 :])
        stream = BytesIO(payload[start:])
        try:
            count = _index(stream)
            parse = self._parser([_index(stream) for _ in range(min(count, DEEPEST_TYPE))])
        except (UsageError, LookupError):
            raise Rejection("malformed", "it names no message type of its schema") from None
        return parse(stream.read())

    def _parser(self, indexes: list[int]) -> Callable[[bytes], Any]:
        found = list(self._file.message_types_by_name.values())[indexes[0]]
        for index in indexes[1:]:
            found = found.nested_types[index]
        try:
            return (
                self._known.get(found.full_name) or MessageType(found, False, self._known)
            ).parse
        except RecursionError:
            self._known.clear()
            raise Rejection("too_deep", "its types are nested too deeply") from None


def _index(stream: BytesIO) -> int:
    zigzag = varint_size(stream)
    if zigzag is None or zigzag & 1:
        raise IndexError
    return zigzag >> 1


class _Files:
    """Compiled schemas. Each is added after those that it imports."""

    def __init__(self) -> None:
        self.pool = DescriptorPool()
        self._compiled: dict[str, Any] = {}

    def add_text(self, name: str, text: str) -> None:
        """A registry gives source, or what a client registered: a compiled file in base64."""
        if re.fullmatch(r"[A-Za-z0-9+/]+=*", text):
            try:
                file = FileDescriptorProto.FromString(base64.b64decode(text))
            except (ValueError, DecodeError) as error:
                raise _invalid(str(error)) from None
        else:
            self.add_built_ins(IMPORT.findall(text))
            # The name that the registry gives never becomes a path.
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, MAIN).write_text(text, "utf-8", "replace")
                *_, file = self._protoc(Path(folder), MAIN)
        file.name = name
        self._add(file)

    def compile(self, folder: Path, name: str) -> None:
        for file in self._protoc(folder, name):
            self._add(file)

    def add_built_ins(self, names: list[str]) -> None:
        for name in names:
            if name not in self._compiled and BUILT_IN.fullmatch(name):
                package = "confluent_kafka.schema_registry." * name.startswith("confluent")
                try:
                    module = import_module(
                        f"{package}{name.removesuffix('.proto').replace('/', '.')}_pb2"
                    )
                except ModuleNotFoundError:
                    raise _invalid(f"it imports {quoted(name)}, which is unknown") from None
                self._add(FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb))

    def _add(self, file: Any) -> None:
        if file.name not in self._compiled:
            self.add_built_ins(file.dependency)
            try:
                self.pool.Add(file)
            except TypeError as error:
                raise _invalid(str(error)) from None
            self._compiled[file.name] = file

    def _protoc(self, folder: Path, name: str) -> Any:
        """The file, after those that it imports. protoc ends its process when it fails."""
        with tempfile.TemporaryDirectory() as scratch:
            known, out = Path(scratch, "known"), Path(scratch, "out")
            known.write_bytes(FileDescriptorSet(file=self._compiled.values()).SerializeToString())
            command = [
                sys.executable,
                "-P",
                "-m",
                f"{grpc_tools.__name__}.protoc",
                "--include_imports",
            ]
            command += [f"--descriptor_set_in={known}", f"--descriptor_set_out={out}", "-I.", name]
            try:
                done = subprocess.run(command, cwd=folder, capture_output=True, timeout=COMPILE_S)
            except (OSError, subprocess.TimeoutExpired) as error:
                raise Unavailable(f"protoc could not be run: {error}") from None
            if done.returncode:
                raise _invalid(done.stderr.decode(errors="replace").strip())
            return FileDescriptorSet.FromString(out.read_bytes()).file


def _invalid(cause: str) -> Rejection:
    return Rejection("malformed", f"not a valid Protobuf schema: {printable(cause[:200])}")
