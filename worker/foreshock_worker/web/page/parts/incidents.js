// Incidents, each as a timeline from its root.

import { choose, chosen, href } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { counted, duration, figure, momentNear, wholeSeconds } from "../words.js";
import { chip, keyLink, notice } from "./pieces.js";
import { numbers, paged, table } from "./table.js";

const ALARMS_ON_A_CARD = 8;

const largestFirst = (a, b) => b.alarms.length - a.alarms.length || b.events - a.events;

// Most incidents are one alarm that led to nothing. They get a line each, below the others.
export function incidentList(source, name, incidents, empty) {
  if (!incidents.length) return notice(empty);
  const isBySize = chosen(`${name}.sort`) === "size";
  const { joined = [], lone = [] } = remembered(name, [incidents, isBySize], () =>
    Object.groupBy(isBySize ? incidents.toSorted(largestFirst) : incidents, (incident) =>
      incident.alarms.length > 1 ? "joined" : "lone",
    ),
  );
  const { shown, pager } = paged(name, joined, 6);
  return [
    joined.length > 0 &&
      h(
        "div.cards",
        { key: "cards" },
        shown.map((incident) => incidentCard(source, incident)),
      ),
    pager,
    lone.length > 0 && h("div.lone", { key: "lone" }, loneAlarms(source, `${name}-lone`, lone)),
  ];
}

export function incidentOrder(name) {
  const option = (title, sort) => {
    const onclick = () => choose({ [`${name}.sort`]: sort, [`${name}.page`]: "" });
    return h("button.option", { onclick, "aria-pressed": chosen(`${name}.sort`) === sort }, title);
  };
  return [option("Newest first", ""), option("Largest first", "size")];
}

export function incidentSummary(source, incident) {
  const { root, events, owners, state, last_at: lastAt } = incident;
  const keys = owners.length > 1 && ` on ${counted(owners.length, "key")}`;
  const sinceLast = () =>
    ` · the last ${duration(Math.max(0, wholeSeconds(source.now() - Date.parse(lastAt))))} ago`;
  return [
    `${momentNear(root.time, source.now())} · ${counted(events, "alarm")}`,
    keys,
    state === "open" && sinceLast(),
  ];
}

// Each alarm is a dot, at the end of a line from the one that it was put down to.
export function timeline({ root, alarms }, shown) {
  const offsetMs = (alarm) => Date.parse(alarm.time) - Date.parse(root.time);
  const longestMs = Math.max(1, ...shown.map(offsetMs));
  const along = (alarm) => Math.max(0, (100 * offsetMs(alarm)) / longestMs);
  const step = (alarm) => {
    const cause = alarms[alarm.after];
    const track = { style: `left: ${along(cause ?? alarm)}%; right: ${100 - along(alarm)}%` };
    return h(
      "li",
      { class: !cause && "starts" },
      h("span.offset", cause ? `+${duration(offsetMs(alarm))}` : "root"),
      h("span.track", h("i", track)),
      h("span.alarm", alarmInWords(alarm, cause, root)),
    );
  };
  return h("ol.timeline", shown.map(step));
}

function alarmInWords({ key, type, count, continued }, cause, root) {
  return [
    chip(type),
    count > 1 && h("span.whole", ` ×${figure(count)}`),
    continued && h("span.quiet", " continued"),
    key !== root.key && [" on ", keyLink({ key })],
    cause &&
      h("span.quiet", " after ", cause.after === null ? "the root" : causeInWords(cause, key)),
  ];
}

function causeInWords({ key, type }, effectKey) {
  return [chip(type, "plain"), key !== effectKey && [" on ", h("bdi", key)]];
}

function incidentCard(source, incident) {
  const { id, root, alarms, pool } = incident;
  const more = alarms.length - ALARMS_ON_A_CARD;
  return h(
    "article.incident",
    { key: id },
    h(
      "h3",
      h("a", { href: href("incident", id) }, h("bdi", root.type)),
      h("span.quiet", " on "),
      keyLink({ key: root.key, pool }),
    ),
    h("p.quiet", incidentSummary(source, incident)),
    timeline(incident, alarms.slice(0, ALARMS_ON_A_CARD)),
    more > 0 && h("a.more", { href: href("incident", id) }, `and ${figure(more)} more`),
  );
}

function loneAlarms(source, name, incidents) {
  const title = ({ id, root }) => h("a", { href: href("incident", id) }, chip(root.type));
  const columns = [
    {
      title: "Key",
      style: "place",
      value: ({ root }) => root.key,
      cell: ({ root, pool }) => keyLink({ key: root.key, pool }),
    },
    { title: "Alarm", style: "pattern", value: ({ root }) => root.type, cell: title },
    numbers("Times", ({ events }) => events),
    {
      title: "Began",
      style: "date",
      value: ({ root }) => root.time,
      cell: ({ root }) => momentNear(root.time, source.now()),
    },
  ];
  const heading = h("h3", "On their own", h("span.count", figure(incidents.length)));
  return [heading, table(name, incidents, { columns, pageSize: 8 })];
}
