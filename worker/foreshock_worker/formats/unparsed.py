"""Words the rejection of a payload that cannot be parsed, and says what it is instead."""

from collections.abc import Callable
from functools import partial

from foreshock_worker.errors import printable
from foreshock_worker.formats.rejection import DEEPEST_NESTING, LONGEST_MSGPACK_LIST, Rejection

# The parser allocates a list by its stated length, before it has seen the items.
MSGPACK_LIMITS = {"max_array_len": LONGEST_MSGPACK_LIST, "max_map_len": LONGEST_MSGPACK_LIST}
SIGNATURES = {
    b"\0\0": "Schema Registry framing; set --schema-registry",
    b"\x1f\x8b": "compressed with gzip; let the Kafka producer do the compressing",
    b"Obj\x01": "an Avro container, which is read only as a file",
    b"\xff\xfe": "UTF-16 text",
    b"\xfe\xff": "UTF-16 text",
    b"\xef\xbb\xbf": "text that starts with a byte-order mark",
    **{b"<%d" % digit: "syslog; set --input-format syslog" for digit in range(10)},
}


def unparsed(payload: bytes | str, format: str, error: Exception) -> Rejection:
    if isinstance(payload, bytes) and (other := _other_encoding(payload, format)):
        return Rejection("wrong_encoding", f"expected {format}, but this is {other}")
    cause = getattr(error, "msg", None) or str(error) or "it holds an unknown code"
    kind = type(error).__name__
    if kind in ("StackError", "RecursionError") or "depth" in cause.lower() or "recursion" in cause:
        limit = f"; the limit is {DEEPEST_NESTING:,} levels" * (format in ("json", "msgpack"))
        return Rejection("too_deep", f"nested too deeply{limit}")
    return Rejection("malformed", f"not valid {format}: {printable(cause[:200])}")


def _other_encoding(payload: bytes, format: str) -> str | None:
    import msgpack
    import orjson

    for signature, name in SIGNATURES.items():
        if payload.startswith(signature) and format not in name:
            return name
    parsers: dict[str, Callable[[bytes], object]] = {
        "json": orjson.loads,
        "msgpack": partial(msgpack.unpackb, **MSGPACK_LIMITS),
    }
    for other, parse in parsers.items():
        try:
            if other != format and type(parse(payload)) in (dict, list):
                return f"{other}; set --input-format {other}"
        except ValueError:
            pass
    return None
