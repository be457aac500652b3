// One key: what is open on it, what has been learnt of it, and its past.

import { address, href } from "../address.js";
import { h } from "../dom.js";
import { cascadesSection } from "../graph/section.js";
import { openMatching } from "../parts/filters.js";
import { episodesSection, groupsSection, rulesSection } from "../parts/findings.js";
import { notice } from "../parts/pieces.js";
import { isPooled } from "../records.js";
import { closedSections, openSections } from "./now.js";

export function keyView(source) {
  const names = { key: address.name, type: "" };
  const isWatched = source.isLive || source.isBacktest;
  const [rules, groups, episodes] = ["rule", "group", "episode"].map((kind) => openMatching(source, kind, names));
  const hasAny = (kind) => openMatching(source, kind, names).length || (source.closed(kind, names)?.items.length ?? 1);
  const title = h("h1", h("span.quiet", "Key "), h("bdi", address.name));
  if (!(rules.length || groups.length || episodes.length || hasAny("warning") || hasAny("incident"))) {
    return [title, notice("No such key: nothing here has it.")];
  }
  // The same key in two pools is two keys, which only the pool tells apart.
  const hasPlace = rules.some((rule) => rule.pool !== rules[0].pool);
  return [
    title,
    isWatched && openSections(source, names, false),
    cascadesSection(rules, { type: address.query.get("type") ?? "", hasPlace }),
    rulesSection(source, rules, { empty: noOwnRules(source), hasPlace }),
    groupsSection(groups, { hasPlace }),
    isWatched && closedSections(source, names, false),
    episodes.length > 0 && episodesSection(episodes, { pageSize: 10, hasPlace }),
  ];
}

function noOwnRules(source) {
  const [first] = source.open("rule");
  return ["No rules of its own. ", first && isPooled(first) && h("a", { href: href("rules") }, "See the fleet's.")];
}
