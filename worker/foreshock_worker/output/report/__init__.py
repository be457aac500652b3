"""The HTML report: one file that needs no network.

Findings go into the page as JSON, and its scripts put names into the document only as text. The
page's security policy allows those scripts and nothing else.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import count
from string import Template
from typing import Any

import orjson

from foreshock.records import Finding
from foreshock_worker.errors import printable
from foreshock_worker.output import wording

SCRIPTS = ("dom.js", "layout.js", "graph.js", "table.js", "page.js")


def page(findings: Sequence[Finding]) -> str:
    script = "\n".join(map(_asset, SCRIPTS))
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        # With no "<" in it, no name can close the element that holds it.
        data=orjson.dumps(_data(findings)).decode().replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _data(findings: Sequence[Finding]) -> dict[str, Any]:
    # Episodes can run to hundreds of thousands, so each is a short list of numbers into `names`.
    number: dict[str, int] = defaultdict(count().__next__)
    episodes = [
        [
            episode["support"],
            number[episode["order"]],
            number[wording.place(episode)],
            *(number[name] for name in episode["events"]),
        ]
        for episode in wording.ranked_episodes(findings)
    ]
    return {
        "since": min((finding["since"] for finding in findings), default=None),
        "until": max((finding["until"] for finding in findings), default=None),
        "keys": len(
            {(each["key"], each.get("pool")) for each in findings if each["key"] is not None}
        ),
        "rules": [_rule(rule) for rule in wording.ranked_rules(findings)],
        "episodes": episodes,
        "names": [printable(name) for name in number],
    }


def _rule(rule: Finding) -> dict[str, Any]:
    return {
        "id": rule["id"],
        "order": rule["order"],
        "place": printable(wording.place(rule)),
        "isPooled": rule["key"] is None,
        "antecedent": [printable(name) for name in rule["antecedent"]],
        "consequent": [printable(name) for name in rule["consequent"]],
        "support": rule["support"],
        "tries": rule["antecedent_support"],
        "confidence": rule["confidence"],
        "confidenceText": wording.percent(rule["confidence"]),
        "lift": rule["lift"],
        "liftText": wording.lift(rule),
        "lead": rule["lead_time_ms"],
        "leadText": wording.median_lead_time(rule),
        "leadRangeText": wording.lead_time(rule),
        "lastSeen": rule["last_seen"],
        "since": rule["since"],
        "until": rule["until"],
        "text": printable(rule["text"]),
    }
