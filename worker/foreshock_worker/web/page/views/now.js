// Warnings and incidents: those that are open, and those that have closed.

import { chosen } from "../address.js";
import { h } from "../dom.js";
import { chosenNames, filterBar, openMatching } from "../parts/filters.js";
import { incidentList, incidentOrder } from "../parts/incidents.js";
import { notice, section } from "../parts/pieces.js";
import { closedWarningsTable, openWarningsTable } from "../parts/warnings.js";
import { moment } from "../words.js";

export function nowView(source) {
  return [
    filterBar(source),
    source.isBacktest &&
      h("p.lead.quiet", `What was open at the last event, ${moment(source.now())}.`),
    openSections(source, chosenNames()),
  ];
}

export function pastView(source) {
  return [filterBar(source), closedSections(source, chosenNames())];
}

export function openSections(source, names, hasPlace = true) {
  const [warnings, incidents] = ["warning", "incident"].map((kind) =>
    openMatching(source, kind, names),
  );
  const none = (kind) => `No open ${kind}s${hasPlace ? forNames(names) : ""}.`;
  return [
    section(
      "warnings",
      "Warnings",
      {
        count: warnings.length,
        note: warnings.length > 1 && !chosen("warnings.sort") && "Soonest first.",
      },
      openWarningsTable(source, warnings, { empty: none("warning"), hasPlace }),
    ),
    section(
      "incidents",
      "Incidents",
      { count: incidents.length, note: incidents.length > 1 && incidentOrder("incidents") },
      incidentList(source, "incidents", incidents, none("incident")),
    ),
  ];
}

export function closedSections(source, names, hasPlace = true) {
  const closed = (kind, draw, order) => {
    const { items, hasMore } = source.closed(kind, names) ?? {};
    const empty = `No closed ${kind}s${hasPlace ? forNames(names) : ""}.`;
    const note = items?.length > 1 && [order, hasMore && "Older ones are left out."];
    const heading = { count: items?.length, note };
    return section(
      `closed-${kind}s`,
      `Closed ${kind}s`,
      heading,
      items ? draw(items, empty) : notice("Loading…"),
    );
  };
  return [
    closed("warning", (items, empty) => closedWarningsTable(items, { empty, hasPlace })),
    closed(
      "incident",
      (items, empty) => incidentList(source, "closed-incidents", items, empty),
      incidentOrder("closed-incidents"),
    ),
  ];
}

function forNames({ key, type }) {
  return [type.trim() && ` of the type ${type}`, key.trim() && ` on the key ${key}`].join("");
}
