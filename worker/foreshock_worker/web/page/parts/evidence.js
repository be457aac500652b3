// The evidence for a rule or a group. On the live page, some fields come a moment after the rest.

import { href } from "../address.js";
import { h } from "../dom.js";
import { lagsPicture } from "../pictures/lags.js";
import { counted, duration, durations, figure, minute, moment, percent } from "../words.js";
import { facts, stretch } from "./pieces.js";

export function evidence(finding) {
  const { kind, id, text, lead_time_ms: lead, window_ms: window } = finding;
  const list = facts({
    Retired: finding.reason?.replaceAll("_", " "),
    Hits: kind === "rule" && hitsAgainstChance(finding),
    "Lead time": lead && leadTimes(lead),
    Window: window && durations(window.from, window.until),
    "Last seen": finding.last_seen?.toReversed().map((time) => h("div", moment(time))),
    Counted: stretch(minute(finding.since), minute(finding.until)),
    Id: h("a", { href: href(kind, id) }, id),
  });
  const words = h("div", text && h("p.sentence", text), list);
  return h("div.evidence", words, finding.lags && lagsPicture(finding));
}

function leadTimes({ p10, p50, p90 }) {
  const [typical, range] = [duration(p50), durations(p10, p90)];
  return typical === range ? typical : `Typically ${typical}; 8 in 10 take ${range}`;
}

function hitsAgainstChance({ support, antecedent_support: trials, confidence, lift }) {
  const byChance = lift > 0 && `, where chance would give ${percent(confidence / lift)}`;
  return [`${figure(support)} in ${counted(trials, "trial")}: ${percent(confidence)}`, byChance];
}
