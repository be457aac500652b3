// Lead times from their 10th to their 90th percentile. One logarithmic scale serves every rule,
// so that rows can be compared at a glance.

import { h } from "../dom.js";
import { durations } from "../words.js";

const LEAD_TICKS = [
  [1, "1 ms"],
  [10, "10 ms"],
  [100, "0.1 s"],
  [1e3, "1 s"],
  [1e4, "10 s"],
  [6e4, "1 min"],
  [6e5, "10 min"],
  [36e5, "1 h"],
  [864e5, "1 d"],
  [6048e5, "7 d"],
  [31536e6, "1 y"],
];
const MOST_LEAD_LABELS = 4;

export function leadTimeScale(rules) {
  const shortest = rules.reduce(
    (least, rule) => Math.min(least, rule.lead_time_ms.p10 || Infinity),
    Infinity,
  );
  const longest = rules.reduce((most, rule) => Math.max(most, rule.lead_time_ms.p90), 1);
  const first = Math.max(
    0,
    LEAD_TICKS.slice(0, -1).findLastIndex(([ms]) => ms <= Math.min(shortest, longest)),
  );
  const last = Math.max(first + 1, LEAD_TICKS.findLastIndex(([ms]) => ms < longest) + 1);
  const ticks = LEAD_TICKS.slice(first, last + 1);
  const [low, high] = [ticks[0][0], ticks.at(-1)[0]];
  const at = (ms) =>
    (100 * Math.log(Math.min(high, Math.max(low, ms)) / low)) / Math.log(high / low);
  const mark = (style, from, to = null) =>
    h("i", {
      class: style,
      style: `left: ${at(from)}%; ${to === null ? "" : `width: ${at(to) - at(from)}%`}`,
    });
  const labelled = ticks.filter(
    (_, index) => index % Math.ceil(ticks.length / MOST_LEAD_LABELS) === 0,
  );
  return {
    axis: h(
      "div.axis",
      labelled.map(([ms, text]) => h("span", { style: `left: ${at(ms)}%` }, text)),
    ),
    range: ({ lead_time_ms: { p10, p50, p90 } }) =>
      h(
        "div.range",
        { role: "img", title: `8 in 10 take ${durations(p10, p90)}` },
        labelled.map(([ms]) => mark("tick", ms)),
        mark("spread", p10, p90),
        mark("median", p50),
      ),
  };
}
