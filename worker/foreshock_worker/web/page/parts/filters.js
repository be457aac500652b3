// The filters above a view. They show what the address says, and change only that.

import { chosen, filterBy } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { KINDS, matcher, matching } from "../records.js";
import { chip } from "./pieces.js";

const FIELDS = { key: "owners", type: "types" };
const MOST_SUGGESTIONS = 12;

export const chosenNames = () => ({ key: chosen("key"), type: chosen("type") });
export const chosenConfidence = () =>
  Math.min(100, Math.max(0, Math.round(Number(chosen("confidence"))) || 0));

// The open records of a kind that have these names.
export function openMatching(source, kind, { key, type } = chosenNames()) {
  const all = source.open(kind);
  return remembered(`matching ${kind}`, [all, key, type], () => matching(all, { key, type }));
}

export function filterBar(source, { hasConfidence = false } = {}) {
  const onclick = () => filterBy({ key: "", type: "", confidence: "" });
  return h(
    "div.filters",
    { role: "search" },
    nameField(source, "key", "Key"),
    nameField(source, "type", "Type"),
    hasConfidence && confidenceField(),
    h("button", { onclick }, "Clear"),
  );
}

// Says which of the chosen names nothing has, if either, and which are like it.
export function unknownName(source) {
  const field = Object.keys(FIELDS).find((each) => chosen(each).trim() && !isKnown(source, each));
  if (!field) return null;
  const offer = (name) =>
    h("button.offer", { onclick: () => filterBy({ [field]: name }) }, chip(name));
  const alike = namesLike(source, field);
  return h(
    "div.empty",
    { key: "unknown", role: "status" },
    h("p", `No such ${field}: nothing here has the ${field} `, chip(chosen(field).trim()), "."),
    alike.length > 0 && h("p", "Did you mean ", alike.map(offer)),
  );
}

function nameField(source, field, title) {
  const oninput = ({ target }) => filterBy({ [field]: target.value }, field);
  const list = `${field}-names`;
  const input = {
    name: field,
    type: "search",
    list,
    placeholder: "any, or a*",
    autocomplete: "off",
    oninput,
  };
  return h(
    "label",
    title,
    h("input", { ...input, value: chosen(field) }),
    h(
      "datalist",
      { id: list },
      chosen(field) && namesLike(source, field).map((name) => h("option", name)),
    ),
  );
}

function confidenceField() {
  const oninput = ({ target }) => filterBy({ confidence: Number(target.value) }, "confidence");
  const input = {
    name: "confidence",
    type: "range",
    min: 0,
    max: 100,
    autocomplete: "off",
    oninput,
  };
  const least = chosenConfidence();
  return h(
    "label",
    "Confidence from",
    h("input", { ...input, value: least }),
    h("output", `${least}%`),
  );
}

// Kind by kind, so that a new warning costs no pass over the rules.
function namesOf(source, field) {
  return KINDS.map((kind) => {
    const all = source.open(kind);
    return remembered(`${field} of ${kind}`, [all], () => [
      ...new Set(all.flatMap((record) => record[FIELDS[field]])),
    ]);
  });
}

function isKnown(source, field) {
  return namesOf(source, field).some((names) => names.some(matcher(chosen(field))));
}

function namesLike(source, field) {
  const part = chosen(field).trim().toLowerCase();
  const alike = namesOf(source, field).flatMap((names) =>
    names.filter((name) => name.toLowerCase().includes(part)),
  );
  return [...new Set(alike)].slice(0, MOST_SUGGESTIONS).sort();
}
