// Tables of rules, groups and episodes, and the evidence for one rule.

import { href } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { lagsPicture } from "../pictures/lags.js";
import { leadTimeScale } from "../pictures/ranges.js";
import { placeOf } from "../records.js";
import {
  counted,
  duration,
  durations,
  figure,
  minute,
  moment,
  multiple,
  percent,
} from "../words.js";
import { chips, facts, joiner, meter, placeLink, section } from "./pieces.js";
import { column, table } from "./table.js";

const typesInOrder = (finding) => finding.types.join(" ");
const PLACE = column("Key", "place", placeOf, placeLink);
const SEEN = column(
  "Seen",
  "number",
  (row) => row.support,
  (row) => figure(row.support),
);
const LIFT = column(
  "Lift",
  "number",
  (row) => row.lift,
  (row) => multiple(row.lift),
);
const AS_OF = column(
  "As of",
  "date",
  (row) => row.until,
  (row) => minute(row.until),
);

// A worker publishes a finding again only when it has changed much, so each has a date of its own.
const isFromTopic = (findings) => Boolean(findings[0]?.announced_at);
const STALE = "Figures are as of each row's date, when they last changed enough to be published.";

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
    column("Rule", "pattern", typesInOrder, rulePattern),
    column(
      "Confidence",
      "number",
      (rule) => rule.confidence,
      (rule) => meter(rule.confidence),
    ),
    column("Hits", "number", (rule) => rule.support, hits),
    LIFT,
    column(
      "Lead time",
      "number",
      (rule) => rule.lead_time_ms.p50,
      (rule) => duration(rule.lead_time_ms.p50),
    ),
    { ...column("Range", "ranges", null, range), scale: axis },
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
    column("Group", "pattern", typesInOrder, (group) => chips(group.events, "parallel")),
    SEEN,
    LIFT,
    column(
      "Within",
      "number",
      (group) => group.window_ms.until,
      (group) => duration(group.window_ms.until),
    ),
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
    column("Episode", "pattern", typesInOrder, (episode) => chips(episode.events, episode.order)),
    SEEN,
    isFromTopic(episodes) && AS_OF,
  ].filter(Boolean);
  const note = `What recurs, by chance or not. ${isFromTopic(episodes) ? STALE : "Every occurrence counts here, where a significant rule counts a run of repeats once."}`;
  const rows = table("episodes", episodes, { columns, pageSize, empty: "No episodes." });
  return section("episodes", "Episodes", { count: episodes.length, note }, rows);
}

// For a rule or a group. On the live page, some fields come a moment after the rest.
export function evidence(finding) {
  const {
    kind,
    id,
    text,
    support,
    lift,
    lead_time_ms: lead,
    window_ms: window,
    last_seen: seen,
  } = finding;
  const trials = finding.antecedent_support;
  const byChance =
    trials && lift > 0 && `, where chance would give ${percent(finding.confidence / lift)}`;
  const list = facts(
    ["Retired", finding.reason?.replaceAll("_", " ")],
    [
      "Hits",
      trials && [
        `${figure(support)} in ${counted(trials, "trial")}: ${percent(finding.confidence)}`,
        byChance,
      ],
    ],
    [
      "Lead time",
      lead && `Typically ${duration(lead.p50)}; 8 in 10 take ${durations(lead.p10, lead.p90)}`,
    ],
    ["Window", window && durations(window.from, window.until)],
    ["Last seen", seen?.length && seen.toReversed().map((time) => h("div", moment(time)))],
    ["Counted", `${minute(finding.since)} to ${minute(finding.until)}`],
    ["Id", h("a", { href: href(kind, id) }, id)],
  );
  return h(
    "div.evidence",
    h("div", text && h("p.sentence", text), list),
    finding.lags && lagsPicture(finding),
  );
}
