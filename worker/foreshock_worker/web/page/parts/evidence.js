// The evidence for a rule or a group. On the live page, some fields come a moment after the rest.

import { href } from "../address.js";
import { h } from "../dom.js";
import { lagsPicture } from "../pictures/lags.js";
import { counted, duration, durations, figure, minute, moment, percent } from "../words.js";
import { facts } from "./pieces.js";

export function evidence(finding) {
  const { kind, id, text, lead_time_ms: lead, window_ms: window } = finding;
  const list = facts({
    Retired: finding.reason?.replaceAll("_", " "),
    Hits: kind === "rule" && hitsAgainstChance(finding),
    "Lead time": lead && `${duration(lead.p50)}; 8 in 10 take ${durations(lead.p10, lead.p90)}`,
    Window: window && durations(window.from, window.until),
    "Last seen": finding.last_seen?.toReversed().map((time) => h("div", moment(time))),
    Counted: `${minute(finding.since)} to ${minute(finding.until)}`,
    Id: h("a", { href: href(kind, id) }, id),
  });
  const words = h("div", text && h("p.sentence", text), list);
  return h("div.evidence", words, finding.lags && lagsPicture(finding));
}

function hitsAgainstChance({ support, antecedent_support: trials, confidence, lift }) {
  const byChance = lift > 0 && `, where chance would give ${percent(confidence / lift)}`;
  return [`${figure(support)} in ${counted(trials, "trial")}: ${percent(confidence)}`, byChance];
}
