// Chooses the view that the address names, and draws it whenever that or the data changes.

import { address, followAddress } from "./address.js";
import { h, render, visible } from "./dom.js";
import { banner, firstZone, topBar } from "./parts/frame.js";
import { notice } from "./parts/pieces.js";
import { sourceOf } from "./sources.js";
import { episodesView } from "./views/episodes.js";
import { keyView } from "./views/key.js";
import { nowView, pastView } from "./views/now.js";
import { recordView } from "./views/record.js";
import { rulesView } from "./views/rules.js";
import { singleView } from "./views/single.js";
import { showTimesIn } from "./words.js";

const NOW = { name: "now", title: "Now", draw: nowView };
const PAST = { name: "past", title: "Past", draw: pastView };
const RULES = { name: "rules", title: "Rules", draw: rulesView };
const RECORD = { name: "record", title: "Record", draw: recordView };
const EPISODES = { name: "episodes", title: "Episodes", draw: episodesView };
const OTHER_VIEWS = [
  { name: "key", title: "Key", draw: keyView },
  { name: "rule", title: "Rule", draw: singleView },
  { name: "group", title: "Group", draw: singleView },
  { name: "warning", title: "Warning", draw: singleView },
  { name: "incident", title: "Incident", draw: singleView },
];

function tabsOf(source) {
  if (source.isLive) return [NOW, PAST, RULES, RECORD];
  const mined = source.open("episode").length ? [RULES, EPISODES] : [RULES];
  return source.isBacktest ? [RECORD, PAST, { ...NOW, title: "At the end" }, ...mined] : mined;
}

// A fault must not leave the last drawing standing as though it were current.
function contentOf(view) {
  try {
    return dataSource.isReady ? view.draw(dataSource) : notice("Waiting for the data…");
  } catch (error) {
    reportError(error);
    return notice(`This view could not be drawn: ${error.message}`);
  }
}

function drawPage() {
  const tabs = tabsOf(dataSource);
  const view = [...tabs, ...OTHER_VIEWS].find(({ name }) => name === address.view) ?? tabs[0];
  const trouble = dataSource.isLive && banner(dataSource);
  document.title = visible(
    `${trouble ? "⚠ " : ""}${view.name === "key" ? address.name : view.title} · Foreshock`,
  );
  render(
    document.getElementById("page"),
    topBar(dataSource, tabs, view, drawPage),
    h("div.banner", { role: "alert" }, trouble),
    h("main", { key: `${view.name} ${address.name}`, tabindex: -1 }, contentOf(view)),
  );
}

const dataSource = sourceOf(JSON.parse(document.getElementById("data").textContent), drawPage);
showTimesIn(firstZone(dataSource));
followAddress(drawPage);
addEventListener("resize", drawPage);
