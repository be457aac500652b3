"""Input that is made to be huge or deep, read by a command whose memory is capped."""

import gzip
import io
import resource
import subprocess
import zipfile
import zlib

import cramjam
import pytest

from tests.kafka.process import FORESHOCK
from tests.worker.files.test_misread import FOLDER
from tests.worker.formats.schemas import ALARM_AVRO, avro, container
from tests.worker.formats.test_avro import block, record, with_codec
from tests.worker.formats.test_protobuf import nested, varint

CAP_BYTES = 2**30
MIB = 2**20
EMPTIES = b"[" + b"{}," * 10**7 + b"{}]"
PROTO = 'syntax = "proto3"; message A { repeated A all = 1; string key = 2; }'


def gigabytes(filling):
    """Five of them, as members of a gzip."""
    return gzip.compress(filling * (MIB // len(filling))) * 5000


def deflated():
    zipper = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return (zipper.compress(bytes(MIB)) + zipper.flush(zlib.Z_FULL_FLUSH)) * 5000


def workbook(old, new):
    """The sample, with its sheet changed."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(FOLDER / "export.xlsx") as sample,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as changed,
    ):
        for name in sample.namelist():
            changed.writestr(name, sample.read(name).replace(old, new))
    return stream.getvalue()


def delimited(body):
    return varint(len(body)) + body


LISTS = record(all={"type": "array", "items": record("Flag", on="boolean")})
CASES = {
    "zeros.csv.gz": (lambda: gigabytes(b"\0"), "expands over 200 times"),
    "rows.csv.gz": (lambda: gzip.compress(b"key,type,time\n") + gigabytes(b"k,a,1\n"), "200 times"),
    "array.json": (lambda: EMPTIES, "over 100,000 rows cannot be read"),
    "object.json": (lambda: b'{"alerts": %s}' % EMPTIES, "5,000,000 values"),
    "line.jsonl": (lambda: b"{}\n" + EMPTIES, "5,000,000 values"),
    "deep.json": (lambda: b"[" * 10**6, "nested too deeply"),
    "maps.msgpack": (lambda: b"\xdc\xff\xff" + (b"\xdc\xff\xff" + b"\x80" * 65535) * 400, "8 MiB"),
    "deflate.avro": (lambda: with_codec(b"deflate", deflated()), "limit of 128 MiB"),
    "zstd.avro": (
        lambda: with_codec(b"zstandard", bytes(cramjam.zstd.compress(bytes(MIB))) * 5000),
        "over the limit when expanded",
    ),
    "claim.avro": (lambda: container(ALARM_AVRO, []) + b"\2" + avro("long", 2**40), "128 MiB"),
    "lists.avro": (
        lambda: container(LISTS, []) + block(1, avro("long", 10**7) + bytes(10**7 + 1)),
        "5,000,000 values",
    ),
    "lists.pb": (lambda: delimited(nested(1, b"") * 4 * 10**6), "5,000,000 values"),
    "huge.xlsx": (lambda: workbook(b"<sheetData>", b"<sheetData>" + b" " * 20 * MIB), "200 times"),
    "quotes.log": (lambda: b'<1>1 - - - - - [a b="' + b'\\"' * 10**7, "no time"),
    "deep.otlp": (lambda: b'{"resourceLogs":' + b"[" * 10**6, "nested too deeply"),
}
FLAGS = {"pb": ["--schema-file", "a.proto"], "otlp": ["--preset", "otlp"], "log": ["--templates"]}
QUICK = ("zeros.csv.gz", "array.json", "deflate.avro")


def mine_capped(write, name, content):
    folder = write(name, content).parent
    write("a.proto", PROTO)
    return subprocess.run(
        [*FORESHOCK, "mine", name, *FLAGS.get(name.rpartition(".")[2], [])],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)),
    )


@pytest.mark.parametrize(
    "name", [pytest.param(each, marks=[] if each in QUICK else pytest.mark.slow) for each in CASES]
)
def test_input_past_a_limit_is_refused_with_the_limit(write, name):
    make, told = CASES[name]
    ended = mine_capped(write, name, make())
    assert ended.returncode == 2 and "Traceback" not in ended.stderr
    assert told in ended.stderr
