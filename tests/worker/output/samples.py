"""Made-up records, for tests of what is done with them."""

from foreshock.timestamps import rfc3339

START_MS = 1_772_359_200_000  # 2026-03-01T10:00:00Z
RANGE = {"since": "2026-02-01T00:03:10.000Z", "until": "2026-03-01T10:00:40.000Z"}


def rule(antecedent=("crc_errors", "link_flap"), consequent=("bgp_down",), key="sw1", **fields):
    return {
        "version": 1,
        "id": f"{key}:{','.join(antecedent)}:{','.join(consequent)}",
        "change": "new",
        "kind": "rule",
        "order": "serial",
        "key": key,
        "antecedent": list(antecedent),
        "consequent": list(consequent),
        "support": 27,
        "antecedent_support": 30,
        "confidence": 0.9,
        "lift": 41.6,
        "lead_time_ms": {"p10": 21_000, "p50": 30_000, "p90": 38_000},
        "last_seen": ["2026-02-27T19:40:55.000Z", "2026-03-01T10:00:40.000Z"],
        **RANGE,
        "text": f"On {key}, {' then '.join(antecedent)} is followed by {consequent[0]}.",
        **fields,
    }


def episode(events=("crc_errors", "link_flap"), key="sw1", **fields):
    return {
        "version": 1,
        "id": f"{key}:{','.join(events)}",
        "change": "new",
        "kind": "episode",
        "order": "serial",
        "key": key,
        "events": list(events),
        "support": 30,
        **RANGE,
        **fields,
    }


def group(events=("bgp_down", "link_down"), key="sw1", **fields):
    own = {"kind": "group", "order": "parallel", "id": f"{key}:{'+'.join(events)}", "lift": 900.0}
    own |= {"window_ms": {"from": 0, "until": 2000}, "text": f"On {key}, they come together."}
    return episode(events, key) | own | fields


def warning(key="m7", expect="fail", at_ms=START_MS, lags_ms=(20_000, 60_000), **fields):
    at = rfc3339(at_ms)
    return {
        "version": 1,
        "kind": "warning",
        "id": f"{key}:{expect}:{at_ms}",
        "state": "open",
        "key": key,
        "expect": expect,
        "at": at,
        "from": rfc3339(at_ms + lags_ms[0]),
        "until": rfc3339(at_ms + lags_ms[1]),
        "probability": 0.79,
        "hits": 21,
        "trials": 26,
        "came_at": None,
        "because": [{"key": key, "type": name, "time": at} for name in ("error2", "error3")],
        "text": f"{expect} is likely on {key}.",
        **fields,
    }


# Each is a key, a type, seconds after the root, a count and the place of its cause.
FLOOD = [
    ("core1", "psu_fail", 0, 1, None),
    ("leaf1", "uplink_down", 20, 42, 0),
    ("leaf2", "uplink_down", 21, 1, 0),
    ("leaf1", "bgp_down", 30, 1, 1),
    ("core1", "fan_fast", 40, 1, 0),
]


def incident(alarms=FLOOD[:1], at_ms=START_MS, **fields):
    listed = [
        {"key": key, "type": name, "time": rfc3339(at_ms + s * 1000), "count": n, "after": after}
        for key, name, s, n, after in alarms
    ]
    root = {field: listed[0][field] for field in ("key", "type", "time")}
    return {
        "version": 1,
        "kind": "incident",
        "id": f"{root['key']}:{root['type']}:{at_ms}",
        "state": "open",
        "events": sum(alarm["count"] for alarm in listed),
        "root": root,
        "alarms": listed,
        "last_at": listed[-1]["time"],
        "text": f"{root['type']} on {root['key']}.",
        **fields,
    }
