// The cascades that pass the filters, as many as can be read at once.

import { choose, chosen } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { placeLink, section } from "../parts/pieces.js";
import { isPooled, matcher } from "../records.js";
import { counted, figure, wholePercent } from "../words.js";
import { cascadesOf, rulesThrough } from "./cascades.js";
import { drawCascade } from "./drawing.js";

const LINKS_AT_FIRST = 24;
const MOST_LINKS = 192;
// What the style sheets leave of the window for a picture.
const WIDEST = 1240;
const SHARE_OF_WINDOW = 0.87;
const GRAPH_NOTE =
  "Each link shows its typical lead time, and a thicker one is surer. " +
  "Choose a type to follow it, or a time for its evidence.";

// `rules` are all those of the chosen keys, so that a filter cannot pass a middle step off as a root.
export function cascadesSection(rules, { type = "", confidence = 0, hasPlace = true }) {
  const most = Math.max(1, Math.min(Number(chosen("links")) || LINKS_AT_FIRST, MOST_LINKS));
  const room = Math.min(WIDEST, SHARE_OF_WINDOW * innerWidth);
  return remembered("cascades section", [rules, type, confidence, hasPlace, most, room], () => {
    const isChosen = type.trim() ? matcher(type) : null;
    const cascades = remembered("cascades", [rules], () => cascadesOf(rules))
      .map((cascade) => ({ ...cascade, wanted: wantedRules(cascade.rules, isChosen, confidence) }))
      .filter(({ wanted }) => wanted.length);
    if (!cascades.length) return null;
    const drawn = cut(cascades, most);
    const pictures = drawn.map((cascade) =>
      cascadeFigure(cascade, isChosen ?? (() => false), hasPlace, room),
    );
    return section(
      "cascades",
      "Cascades",
      { note: GRAPH_NOTE },
      h("div.graph", pictures),
      graphFoot(cascades, drawn, most),
    );
  });
}

function wantedRules(rules, isChosen, confidence) {
  const sure = confidence
    ? rules.filter((rule) => wholePercent(rule.confidence) >= confidence)
    : rules;
  return isChosen ? rulesThrough(sure, isChosen) : sure;
}

// A cascade is drawn in part only if that part is worth having.
function cut(cascades, most) {
  const drawn = [];
  let left = most;
  for (const cascade of cascades) {
    if (cascade.wanted.length > left && left < most / 2) break;
    drawn.push({ ...cascade, wanted: cascade.wanted.slice(0, left) });
    left -= drawn.at(-1).wanted.length;
  }
  return drawn;
}

function cascadeFigure({ rules, wanted, alsoOn }, isChosen, hasPlace, room) {
  const [first] = rules;
  const others = counted(alsoOn.length, isPooled(first) ? "other place" : "other key");
  const caption = [
    placeLink({ ...first, keys: null }),
    alsoOn.length > 0 && h("span.quiet", ` and, with figures of their own, ${others}`),
  ];
  const key = rules.reduce((least, { id }) => (id < least ? id : least), first.id);
  return h(
    "figure.cascade",
    { key },
    hasPlace && h("figcaption", caption),
    h("div.scroll", drawCascade(wanted, rules, isChosen, room)),
  );
}

function graphFoot(cascades, drawn, most) {
  const [all, shown] = [cascades, drawn].map((some) =>
    some.reduce((sum, { wanted }) => sum + wanted.length, 0),
  );
  const hasPool = drawn.some(({ wanted }) => isPooled(wanted[0]) && wanted.length > 1);
  const hasNeighbours = drawn.some(({ wanted }) => wanted.some((rule) => rule.scope));
  const legend = h(
    "p.legend.quiet",
    h("span", h("i.swatch.starts"), "starts a cascade"),
    h("span", h("i.swatch.ends"), "ends one"),
    hasNeighbours && h("span", h("i.dashes"), "on a neighbour"),
    hasPool && h("span", "A pool's links are each counted on their own."),
  );
  const step = (title, links, isPossible) =>
    h(
      "button",
      { onclick: () => isPossible && choose({ links }), "aria-disabled": !isPossible },
      title,
    );
  const steps = (shown < all || most > LINKS_AT_FIRST) && [
    h("span.quiet", `${figure(shown)} of ${counted(all, "link")}`),
    step("Fewer", Math.ceil(most / 2), most > 6),
    step("More", 2 * most, shown < all && most < MOST_LINKS),
  ];
  return h("div.pager", { key: "foot" }, legend, steps);
}
