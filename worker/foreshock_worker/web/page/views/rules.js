// What has been learnt: the cascades, the rules and the groups.

import { h } from "../dom.js";
import { cascadesSection } from "../graph/section.js";
import { remembered } from "../memory.js";
import {
  chosenConfidence,
  chosenNames,
  filterBar,
  openMatching,
  unknownName,
} from "../parts/filters.js";
import { groupsSection, rulesSection } from "../parts/findings.js";
import { matching } from "../records.js";
import { minute, wholePercent } from "../words.js";

export function rulesView(source) {
  const [{ key, type }, confidence] = [chosenNames(), chosenConfidence()];
  const all = source.open("rule");
  const ofKeys = openMatching(source, "rule", { key, type: "" });
  const rules = remembered("chosen rules", [ofKeys, type, confidence], () =>
    matching(ofKeys, { type }).filter((rule) => wholePercent(rule.confidence) >= confidence),
  );
  return [
    filterBar(source, { hasConfidence: true }),
    unknownName(source) ?? [
      cascadesSection(ofKeys, { type, confidence }),
      rulesSection(source, rules, {
        empty: all.length ? "No rule passes the filters." : noRules(source),
      }),
      groupsSection(openMatching(source, "group")),
    ],
    all.length > 0 && keyToSigns(all),
  ];
}

function noRules({ advice, isLive }) {
  const [opening, ...tries] = advice;
  if (opening)
    return h(
      "div.advice",
      h("p", opening),
      h(
        "ul",
        tries.map((line) => h("li", line.trim())),
      ),
    );
  const why = "A rule needs several hits, more than chance would give.";
  const how = "foreshock mine says what to try on a file of the same events.";
  return `No rules${isLive ? " yet" : ""}. ${why} ${how}`;
}

function keyToSigns(rules) {
  const { since, until } = remembered("period", [rules], () => ({
    since: rules.reduce((first, rule) => (rule.since < first ? rule.since : first), rules[0].since),
    until: rules.reduce((last, rule) => (rule.until > last ? rule.until : last), rules[0].until),
  }));
  const notes = [
    `Counted from ${minute(since)} to ${minute(until)}`,
    "a → b: in that order",
    "a + b: in any order",
    "⇒: is followed by",
    "Lift: times more often than chance",
    "A rule is not proof of cause.",
  ];
  return h(
    "footer.quiet",
    notes.map((note) => h("span", note)),
  );
}
