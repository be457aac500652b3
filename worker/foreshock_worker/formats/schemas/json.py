"""JSON needs no schema to be read, whether a registry holds one or an envelope does."""

from typing import Any

import orjson

from foreshock_worker.formats.unparsed import unparsed


def loads(payload: Any) -> Any:
    """Also takes NaN and Infinity, which Python and others write though JSON has neither."""
    try:
        return orjson.loads(payload)
    except ValueError as error:
        failure = unparsed(payload, "json", error)
    import json

    try:
        text = payload if type(payload) is str else payload.decode()
        if "NaN" in text or "Infinity" in text:
            return json.loads(text)
    except (ValueError, RecursionError):
        pass
    raise failure


def without_envelope(document: Any, keep: bool) -> Any:
    """The payload of Kafka Connect's envelope. With `keep`, `payload.NAME` still names a field."""
    if type(document) is not dict or document.keys() != {"schema", "payload"}:
        return document
    payload = document["payload"]
    if not keep or payload is None:
        return payload
    return payload | document if type(payload) is dict else document
