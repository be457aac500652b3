"""Chooses the rules by which one alert may hold back another, and leaves out any cycle."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from foreshock.records import Finding
from foreshock.values import duration, setting
from foreshock_worker.output.wording import ranked_rules


def _label_name(value: Any) -> str:
    if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]*", str(value)):
        raise ValueError(f"expected the name of a label, such as instance, not {value!r}")
    return str(value)


def _lift(value: Any) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", str(value)) or float(value) < 1:
        raise ValueError(f"expected a number from 1 up, not {value!r}")
    return float(value)


@dataclass(frozen=True)
class Inhibiting:
    """Which rules `foreshock inhibit` writes, and the labels that your alerts have."""

    key_label: str = setting("instance", _label_name, "the label that holds an alert's key")
    type_label: str = setting("alertname", _label_name, "the label that holds an alert's type")
    pool_label: str | None = setting(
        None, _label_name, "the label that holds an alert's pool, if pools go by a field"
    )
    min_lift: float = setting(
        5, _lift, "hold back only what follows this many times more often than by chance"
    )
    max_symptom_lag_ms: int = setting(
        "1h", duration, "hold back only what typically follows within this time"
    )


class Inhibition(NamedTuple):
    """While `cause` fires on a key, `symptom` is held back there. The rules are strongest first."""

    cause: str
    symptom: str
    rules: list[Finding]


@dataclass
class Choice:
    inhibitions: list[Inhibition] = field(default_factory=list)
    # How many rules were left out, by the reason.
    left_out: Counter[str] = field(default_factory=Counter)


def choose(findings: Iterable[Finding], settings: Inhibiting) -> Choice:
    """In a cycle, each alert would be held back by another, and no one would hear of any.

    So the weakest link of a cycle goes, even if the links are from different keys.
    """
    choice = Choice()
    by_types: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for rule in ranked_rules(findings):
        if reason := _objection(rule, settings):
            choice.left_out[reason] += 1
        else:
            by_types[rule["antecedent"][0], rule["consequent"][0]].append(rule)
    symptoms_of: dict[str, set[str]] = defaultdict(set)
    for (cause, symptom), rules in by_types.items():
        if _leads_to(symptoms_of, symptom, cause):
            choice.left_out["would close a cycle"] += len(rules)
        else:
            symptoms_of[cause].add(symptom)
            choice.inhibitions.append(Inhibition(cause, symptom, rules))
    return choice


def _objection(rule: Finding, settings: Inhibiting) -> str | None:
    if len(rule["antecedent"]) > 1 or len(rule["consequent"]) > 1:
        return "more than two types, which Alertmanager cannot match"
    if rule.get("scope") == "neighbour":
        return "across keys, and Alertmanager knows no neighbours"
    if rule["key"] is None and rule["pool"] != "all" and not settings.pool_label:
        return "of a pool, which needs --pool-label"
    if rule["lift"] < settings.min_lift:
        return "below --min-lift"
    if rule["lead_time_ms"]["p50"] > settings.max_symptom_lag_ms:
        return "slower than --max-symptom-lag"
    return None


def _leads_to(symptoms_of: dict[str, set[str]], start: str, goal: str) -> bool:
    seen, pending = {start}, [start]
    while pending and goal not in seen:
        found = symptoms_of[pending.pop()] - seen
        seen |= found
        pending += found
    return goal in seen
