// The frequent episodes, which only a report holds.

import { filterBar, openMatching, unknownName } from "../parts/filters.js";
import { episodesSection } from "../parts/findings.js";

export function episodesView(source) {
  return [
    filterBar(source),
    unknownName(source) ?? episodesSection(openMatching(source, "episode"), { pageSize: 25 }),
  ];
}
