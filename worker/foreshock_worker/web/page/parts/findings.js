// Tables of rules, groups and episodes.

import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { leadTimeScale } from "../pictures/ranges.js";
import { placeOf } from "../records.js";
import { duration, figure, minute, multiple } from "../words.js";
import { evidence } from "./evidence.js";
import { chips, joiner, meter, placeLink, section } from "./pieces.js";
import { numbers, table } from "./table.js";

const typesInOrder = (finding) => finding.types.join(" ");
const PLACE = { title: "Key", style: "place", value: placeOf, cell: placeLink };
const SEEN = numbers("Seen", (row) => row.support);
const LIFT = numbers("Lift", (row) => row.lift, multiple);
const AS_OF = {
  title: "As of",
  style: "date",
  value: (row) => row.until,
  cell: (row) => minute(row.until),
};

// A worker publishes a finding again only when it has changed much, so each has a date of its own.
const isFromTopic = (findings) => Boolean(findings[0]?.announced_at);
const STALE = "Figures are as of each row's date, when they last changed enough to be published.";
const REPEATS = "Repeats count here, where a significant rule counts a run of them once.";

export function rulePattern(rule) {
  return [
    chips(rule.antecedent, rule.order),
    joiner("⇒"),
    chips(rule.consequent, rule.order, "ends"),
    rule.scope && h("span.quiet.whole", " on a neighbour"),
    rule.via && h("span.quiet", " via ", h("bdi", rule.via.join(", "))),
  ];
}

export function rulesSection(source, rules, { empty, hasPlace = true }) {
  const all = source.open("rule");
  const { axis, range } = remembered("lead time scale", [all], () => leadTimeScale(all));
  const hits = (rule) => [
    figure(rule.support),
    h("span.quiet", ` of ${figure(rule.antecedent_support)}`),
  ];
  const columns = [
    hasPlace && PLACE,
    { title: "Rule", style: "pattern", value: typesInOrder, cell: rulePattern },
    numbers("Confidence", (rule) => rule.confidence, meter),
    { title: "Hits", style: "number", value: (rule) => rule.support, cell: hits },
    LIFT,
    numbers("Lead time", (rule) => rule.lead_time_ms.p50, duration),
    { title: "Range", style: "ranges", cell: range, scale: axis },
    isFromTopic(rules) && AS_OF,
  ].filter(Boolean);
  const details = (rule) => evidence(source.whole("rule", rule.id) ?? rule);
  const note = isFromTopic(rules) ? STALE : rules.length > 0 && "Open a row for its evidence.";
  return section(
    "rules",
    "Rules",
    { count: rules.length, note },
    table("rules", rules, { columns, pageSize: 20, details, empty }),
  );
}

export function groupsSection(groups, { hasPlace = true } = {}) {
  if (!groups.length) return null;
  const columns = [
    hasPlace && PLACE,
    {
      title: "Group",
      style: "pattern",
      value: typesInOrder,
      cell: (group) => chips(group.events, "parallel"),
    },
    SEEN,
    LIFT,
    numbers("Within", (group) => group.window_ms.until, duration),
    isFromTopic(groups) && AS_OF,
  ].filter(Boolean);
  const note = "Types that come together more often than chance, in no steady order.";
  return section(
    "groups",
    "Groups",
    { count: groups.length, note },
    table("groups", groups, { columns, pageSize: 10 }),
  );
}

export function episodesSection(episodes, { pageSize, hasPlace = true }) {
  const columns = [
    hasPlace && PLACE,
    {
      title: "Episode",
      style: "pattern",
      value: typesInOrder,
      cell: (episode) => chips(episode.events, episode.order),
    },
    SEEN,
    isFromTopic(episodes) && AS_OF,
  ].filter(Boolean);
  const note = `What recurs, by chance or not. ${isFromTopic(episodes) ? STALE : REPEATS}`;
  const rows = table("episodes", episodes, { columns, pageSize, empty: "No episodes." });
  return section("episodes", "Episodes", { count: episodes.length, note }, rows);
}
