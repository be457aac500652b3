// One key: what is open on it, what has been learnt of it, and its past.

import { address, chosen, href } from "../address.js";
import { h } from "../dom.js";
import { cascadesSection } from "../graph/section.js";
import { openMatching } from "../parts/filters.js";
import { episodesSection, groupsSection, rulesSection } from "../parts/findings.js";
import { notice } from "../parts/pieces.js";
import { KINDS, isPooled, placeOf } from "../records.js";
import { closedSections, openSections } from "./now.js";

export function keyView(source) {
  const names = { key: address.name, type: "" };
  const [rules, groups, episodes, warnings] = ["rule", "group", "episode", "warning"].map((kind) =>
    openMatching(source, kind, names),
  );
  const title = h("h1", h("span.quiet", "Key "), h("bdi", address.name));
  if (isUnheardOf(source, names)) return [title, notice("No such key: nothing here has it.")];
  // A `*` may stand for several keys, and the same key in two pools is two keys.
  const hasPlace = [rules, warnings].some((records) => new Set(records.map(placeOf)).size > 1);
  const isWatched = source.isLive || source.isBacktest;
  return [
    title,
    isWatched && openSections(source, names, hasPlace),
    cascadesSection(rules, { type: chosen("type"), hasPlace }),
    rulesSection(source, rules, { empty: noOwnRules(source), hasPlace }),
    groupsSection(groups, { hasPlace }),
    isWatched && closedSections(source, names, hasPlace),
    episodes.length > 0 && episodesSection(episodes, { pageSize: 10, hasPlace }),
  ];
}

function isUnheardOf(source, names) {
  return (
    KINDS.every((kind) => openMatching(source, kind, names).length === 0) &&
    ["warning", "incident"].every((kind) => source.closed(kind, names)?.items.length === 0)
  );
}

function noOwnRules(source) {
  const [first] = source.open("rule");
  return [
    "No rules of its own. ",
    first && isPooled(first) && h("a", { href: href("rules") }, "See the fleet's."),
  ];
}
