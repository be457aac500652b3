"""Findings made by hand, for tests of what is done with them."""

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
