"""Parses JSON and msgpack, and says what a payload is when it is not what was expected."""

from collections.abc import Callable
from functools import partial
from typing import Any

from foreshock_worker.errors import printable
from foreshock_worker.formats.rejection import DEEPEST_NESTING, LONGEST_MSGPACK_LIST, Rejection

# The parser allocates a list by its stated length, before it has seen the items.
MSGPACK_LIMITS = {"max_array_len": LONGEST_MSGPACK_LIST, "max_map_len": LONGEST_MSGPACK_LIST}
SCHEMA_ID_BYTES = 4
SIGNATURES = {
    b"\x1f\x8b": "compressed with gzip; let the Kafka producer do the compressing",
    b"Obj\x01": "an Avro container",
    b"\xff\xfe": "UTF-16 text",
    b"\xfe\xff": "UTF-16 text",
    b"\xef\xbb\xbf": "text that starts with a byte-order mark",
}


def parser_of(input_format: str) -> Callable[[Any], Any]:
    """A function from a payload to its value. It raises ValueError, which `unparsed` words."""
    if input_format == "json":
        import orjson

        return orjson.loads
    import msgpack

    return partial(msgpack.unpackb, **MSGPACK_LIMITS)


def unparsed(payload: bytes | str, input_format: str, error: Exception) -> Rejection:
    if isinstance(payload, bytes) and (other := _other_encoding(payload, input_format)):
        return Rejection("wrong_encoding", f"expected {input_format}, but this is {other}")
    cause = getattr(error, "msg", None) or str(error) or "it holds an unknown code"
    kind = type(error).__name__
    if kind in ("StackError", "RecursionError") or "depth" in cause or "recursion" in cause:
        return Rejection("too_deep", f"nested too deeply; the limit is {DEEPEST_NESTING:,} levels")
    return Rejection("malformed", f"not valid {input_format}: {printable(cause[:200])}")


def _other_encoding(payload: bytes, input_format: str) -> str | None:
    if payload.startswith(b"\0") and len(payload) > SCHEMA_ID_BYTES:
        schema = int.from_bytes(payload[1 : 1 + SCHEMA_ID_BYTES])
        return f"Schema Registry framing (schema {schema}), which is not supported"
    for signature, name in SIGNATURES.items():
        if payload.startswith(signature):
            return name
    other = "msgpack" if input_format == "json" else "json"
    try:
        if type(parser_of(other)(payload)) in (dict, list):
            return f"{other}; set --input-format {other}"
    except ValueError:
        pass
    return None
