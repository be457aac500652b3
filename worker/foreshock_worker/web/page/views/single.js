// One rule, group, warning or incident, open or not: where an alert's link leads.

import { address } from "../address.js";
import { h } from "../dom.js";
import { evidence } from "../parts/evidence.js";
import { rulePattern } from "../parts/findings.js";
import { incidentSummary, timeline } from "../parts/incidents.js";
import { chip, chips, keyLink, meter, notice, placeLink } from "../parts/pieces.js";
import { paged } from "../parts/table.js";
import { outcome, timeLeft, warningDetails } from "../parts/warnings.js";

const SINGLES = {
  rule: singleFinding,
  group: singleFinding,
  warning: singleWarning,
  incident: singleIncident,
};

export function singleView(source) {
  const { view: kind, name: id } = address;
  const record = source.whole(kind, id);
  if (record === undefined) return notice("Loading…");
  if (record === null)
    return notice(
      `No such ${kind}: `,
      chip(id),
      source.isLive && " may have closed too long ago to be held.",
    );
  const { title, standing, body } = SINGLES[kind](record, source);
  return [h("h1", title), h("p.lead", standing), h("section.single", body)];
}

function singleFinding(finding) {
  const isRule = finding.kind === "rule";
  return {
    title: isRule ? rulePattern(finding) : chips(finding.events, "parallel"),
    standing: [
      h("span.outcome", finding.reason ? `Retired ${finding.kind}` : isRule ? "Rule" : "Group"),
      h("span", placeLink(finding)),
    ],
    body: evidence(finding),
  };
}

function singleWarning(warning, source) {
  const state =
    warning.state === "open"
      ? [h("span.quiet", "Time left "), timeLeft(warning, source.now())]
      : outcome(warning);
  return {
    title: [
      h("span.quiet", "Warning of "),
      chip(warning.expect, "ends"),
      h("span.quiet", " on "),
      keyLink(warning),
    ],
    standing: [
      h("span", state),
      h("span", h("span.quiet", "Probability "), meter(warning.probability)),
    ],
    body: warningDetails(warning),
  };
}

function singleIncident(incident, source) {
  const { root, pool, state, text, alarms } = incident;
  const { shown, pager } = paged("alarms", alarms, 200);
  return {
    title: [
      h("span.quiet", "Incident from "),
      chip(root.type, "starts"),
      h("span.quiet", " on "),
      keyLink({ key: root.key, pool }),
    ],
    standing: [
      h("span.outcome", { class: state }, state === "open" ? "Open" : "Closed"),
      h("span.quiet", incidentSummary(source, incident)),
    ],
    body: [h("p.sentence", text), timeline(incident, shown), pager],
  };
}
