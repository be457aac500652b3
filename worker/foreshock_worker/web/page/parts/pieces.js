// Small parts that many views share.

import { href } from "../address.js";
import { h } from "../dom.js";
import { JOINERS, isPooled, placeOf } from "../records.js";
import { counted, figure, percent } from "../words.js";

export const notice = (...content) => h("div.empty", content);
export const chip = (type, style = "") => h("bdi.chip", { class: style }, type);
export const joiner = (sign) => h("span.joiner", sign);

export function chips(types, order, style = "") {
  return types.map((type, index) => [index > 0 && joiner(JOINERS[order]), chip(type, style)]);
}

export function section(name, title, { count, note }, ...content) {
  const heading = h("h2", title, count > 0 && h("span.count", figure(count)));
  return h(
    "section",
    { key: name, id: name },
    h("div.title", heading, note && h("p.quiet", note)),
    content,
  );
}

export function keyLink({ key, pool }) {
  const link =
    key === "" ? h("span.quiet", "no key") : h("a", { href: href("key", key) }, h("bdi", key));
  return [link, pool && pool !== "all" && h("span.quiet", " in ", h("bdi", pool))];
}

export function placeLink(finding) {
  if (!isPooled(finding)) return keyLink(finding);
  const name = finding.pool === "all" ? "Fleet" : placeOf(finding);
  return [
    h("b", h("bdi", name)),
    finding.keys && h("span.quiet.whole", ` ${counted(finding.keys, "key")}`),
  ];
}

// Neither end is broken across lines.
export const stretch = (start, end) => [h("span.whole", start), " to ", h("span.whole", end)];

export function meter(share) {
  return [
    percent(share),
    h("span.meter", share != null && h("i", { style: `width: ${100 * share}%` })),
  ];
}

// Terms and what is to be said of each. One with nothing to say is left out.
export function facts(terms) {
  const said = Object.entries(terms).filter(([, value]) => value);
  return h(
    "dl.facts",
    said.map(([term, value]) => [h("dt", term), h("dd", value)]),
  );
}
