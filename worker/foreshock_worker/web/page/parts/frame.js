// What is around every view: the tabs, the zone, and word of anything that makes the page untrue.

import { chosen, href } from "../address.js";
import { h } from "../dom.js";
import { LOCAL_ZONE, counted, moment, showTimesIn, shownZone, zoneAt } from "../words.js";

const LOGO = "M1 12h10l3-4 3 8 3-4h12l4-11 6 22 5-16 3 5h13";
const ZONE_ITEM = "foreshock.zone";
const STATE_NAMES = { live: "Live", reading: "Catching up", waiting: "Waiting", lost: "No Kafka" };

// A file's times often name no zone and are read as UTC, so only UTC shows them as they were written.
export function firstZone(source) {
  return source.isLive && localStorage.getItem(ZONE_ITEM) !== "UTC" ? LOCAL_ZONE : "UTC";
}

export function topBar(source, tabs, view, redraw) {
  const filter = { key: chosen("key"), type: chosen("type") };
  const tab = ({ name, title }) =>
    h(
      "a",
      { href: href(name, null, filter), "aria-current": name === view.name ? "page" : null },
      title,
    );
  return h(
    "header",
    h(
      "a.brand",
      { href: "#/" },
      h("svg", { viewBox: "0 0 64 24", "aria-hidden": true }, h("path", { d: LOGO })),
      "Foreshock",
    ),
    h("nav", tabs.map(tab)),
    h("div.standing", standing(source), zoneSwitch(source, redraw)),
  );
}

function standing({ isLive, isBacktest, name, status, lostSince }) {
  if (!isLive) return h("span", isBacktest ? "Backtest" : "Report");
  const state = lostSince ? "No server" : (STATE_NAMES[status?.state] ?? "Connecting");
  return [
    name !== "foreshock" && h("span", name),
    h("span.state", { class: state === "Live" && "live" }, state),
  ];
}

function zoneSwitch(source, redraw) {
  const zone = zoneAt(source.now());
  if (LOCAL_ZONE === "UTC") return h("span", zone);
  const other = shownZone() === "UTC" ? LOCAL_ZONE : "UTC";
  const onclick = () => {
    if (source.isLive) localStorage.setItem(ZONE_ITEM, other);
    showTimesIn(other);
    redraw();
  };
  return h("button.zone", { onclick, title: `Show times in ${other}` }, zone);
}

export function banner(source) {
  const lines = troubles(source).filter(Boolean);
  return lines.length ? lines.map((line) => h("p", line)) : null;
}

function troubles({ status, lostSince, isReady }) {
  const asOf = (time) => (isReady && time ? ` This is how things stood at ${moment(time)}.` : "");
  if (lostSince)
    return [`Lost the server, and trying again.${asOf(lostSince)} If you had signed in, reload.`];
  if (!status) return [];
  const { state, trouble, heard_ms, workers, missing, overfull, unreadable } = status;
  if (state === "lost") return [`Lost Kafka, and trying again: ${trouble}.${asOf(heard_ms)}`];
  if (state === "waiting") return [`Waiting: ${trouble}.`];
  return [
    state === "reading" && isReady && `Reading the topics again.${asOf(heard_ms)}`,
    workers === 0 && "No worker is running, so nothing new will be warned of.",
    missing.length > 0 &&
      `There is no topic ${missing.join(" or ")}: the workers may be of an earlier release.`,
    overfull.length > 0 &&
      `Some open ${overfull.map((kind) => `${kind}s`).join(" and ")} have been left out: raise serve-memory.`,
    unreadable > 0 &&
      `Left out ${counted(unreadable, "record")} that could not be read. The server's log says why.`,
  ];
}
