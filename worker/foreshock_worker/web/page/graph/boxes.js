// Turns rules into measured boxes and links, each in its place. A side of several types is one box.

import { visible } from "../dom.js";
import { JOINERS } from "../records.js";
import { duration } from "../words.js";
import { layOut } from "./layout.js";

export const LINE_HEIGHT = 17;
const LETTERS_ON_A_LINE = 24;
// In less room than this, a cascade may run down the page.
const LEAST_WIDTH = 640;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12.5px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;

// A flow turns along and across into x and y, and the same swap turns a width and a height back.
const rightwards = (along, across) => [along, across];
const downwards = (along, across) => [across, along];

export function boxesOf(rules, room) {
  const wide = laidOut(rules, rightwards, room);
  if (wide.width <= room || room >= LEAST_WIDTH) return wide;
  const tall = laidOut(rules, downwards, room);
  return tall.width < wide.width ? tall : wide;
}

function laidOut(rules, flow, room) {
  const links = linksOf(rules, flow);
  const { nodes, length, breadth } = layOut(links, room);
  const [width, height] = flow(length, breadth);
  return { flow, nodes, links, width, height };
}

function box(width, height, flow) {
  const [length, breadth] = flow(width, height);
  return { width, height, length, breadth };
}

function linksOf(rules, flow) {
  const nodes = new Map();
  const nodeOf = (types, order, twin = "") => {
    const parts = types.map((type, index) => visible(index ? `${JOINERS[order]} ${type}` : type));
    const title = parts.join(" ");
    const lines = title.length <= LETTERS_ON_A_LINE / 2 ? [title] : parts.flatMap(wrapped);
    const name = JSON.stringify([types, types.length > 1 && order, twin]);
    const width = 20 + Math.max(14, ...lines.map((line) => ruler.measureText(line).width));
    const size = box(width, 11 + LINE_HEIGHT * lines.length, flow);
    if (!nodes.has(name))
      nodes.set(name, { name, number: nodes.size, types, title, lines, ...size });
    return nodes.get(name);
  };
  return rules.map((rule) => {
    const [from, to] = [rule.antecedent, rule.consequent].map((types) => nodeOf(types, rule.order));
    const text = duration(rule.lead_time_ms.p50);
    const label = { text, ...box(10 + 6.6 * text.length, 18, flow) };
    return {
      rule,
      from,
      to: to === from ? nodeOf(rule.consequent, rule.order, "again") : to,
      label,
    };
  });
}

// A name is never cut short, as two may differ in any one letter.
function wrapped(name) {
  const most = Math.max(LETTERS_ON_A_LINE, Math.ceil(2 * Math.sqrt(name.length)));
  return (
    name.match(
      new RegExp(`.{1,${most}}$|.{${Math.floor(most / 2)},${most - 1}}[ _./:-]|.{${most}}`, "gu"),
    ) ?? [""]
  );
}
