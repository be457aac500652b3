// Draws one cascade. A side of several types is one box.

import { chosen, filterBy, href } from "../address.js";
import { h, visible } from "../dom.js";
import { JOINERS } from "../records.js";
import { duration, figure, percent } from "../words.js";
import { layOut } from "./layout.js";

// In less room than this, a cascade may run down the page.
const LEAST_WIDTH = 640;
const LINE_HEIGHT = 17;
const LETTERS_ON_A_LINE = 24;
const HEAD_LENGTH = 7;
const SMALLEST_SCALE = 0.85;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12.5px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;

// Draws `shown`, which are some of `all`. It is `all` that says where the cascade starts and ends.
export function drawCascade(shown, all, isChosen, room) {
  const layouts = (room < LEAST_WIDTH ? [rightwards, downwards] : [rightwards]).map((flow) =>
    laidOut(shown, flow, room),
  );
  const { flow, nodes, links, width, height } =
    layouts.find((each) => each.width <= room) ?? layouts.sort((a, b) => a.width - b.width)[0];
  const [causes, effects] = ["antecedent", "consequent"].map(
    (side) => new Set(all.flatMap((rule) => rule[side])),
  );
  const styles = ({ types }) => [
    !types.some((type) => effects.has(type)) && "starts",
    !types.some((type) => causes.has(type)) && "ends",
    types.some(isChosen) && "chosen",
  ];
  const lit = ({ type, target, currentTarget }) =>
    highlight(currentTarget, /over|in$/.test(type) && target);
  return h(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      style: `min-width: ${width * SMALLEST_SCALE}px`,
      onpointerover: lit,
      onpointerleave: lit,
    },
    links.toReversed().map((link) => drawLine(link, flow)),
    nodes
      .toSorted((a, b) => a.rank - b.rank || a.across - b.across)
      .map((node) => [
        drawNode(node, styles(node), flow),
        links.filter((link) => link.from === node).map((link) => drawLabel(link, flow)),
      ]),
  );
}

// A flow turns along and across into x and y, and the same swap turns a width and a height back.
const rightwards = (along, across) => [along, across];
const downwards = (along, across) => [across, along];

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

function drawBox({ along, across, width, height }, lines, radius, flow) {
  const [x, y] = flow(along, across);
  return [
    h("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: radius }),
    lines.map((line, index) =>
      h("text", { x, y: y + LINE_HEIGHT * (index - (lines.length - 1) / 2) }, line),
    ),
  ];
}

function drawNode(node, styles, flow) {
  const [type] = node.types;
  const onclick = () => filterBy({ type: chosen("type") === type ? "" : type });
  const attributes = {
    key: node.name,
    class: styles.filter(Boolean).join(" "),
    role: "button",
    "aria-label": node.title,
    "data-nodes": node.number,
  };
  return h("g.node", { ...attributes, ...pressable(onclick) }, drawBox(node, node.lines, 7, flow));
}

function drawLabel({ rule, from, to, label }, flow) {
  const figures = `${figure(rule.support)} of ${figure(rule.antecedent_support)} (${percent(rule.confidence)})`;
  const title = `${from.title} ⇒ ${to.title}, typically ${label.text} later: ${figures}`;
  const onclick = () => location.assign(href("rule", rule.id));
  const attributes = {
    key: rule.id,
    role: "link",
    "data-nodes": `${from.number} ${to.number}`,
    ...pressable(onclick),
  };
  return h("g.label", attributes, h("title", title), drawBox(label, [label.text], 9, flow));
}

// An SVG element is no button, and must be taught a button's keys.
function pressable(onclick) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  const lit = ({ type, target }) =>
    highlight(
      target.ownerSVGElement,
      type === "focus" && target.matches(":focus-visible") && target,
    );
  return { tabindex: 0, onclick, onkeydown, onfocus: lit, onblur: lit };
}

// Straight within a rank, and curved between two.
function drawLine({ rule, from, to, path, backwards }, flow) {
  const [first, ...stops] = backwards ? path.toReversed() : path;
  const direction = backwards ? -1 : 1;
  const edge = (node, side, size = node.span) => node.along + (side * direction * size) / 2;
  // The two links of a pair that lead to each other must not meet a box at one spot.
  const across = (node) => node.across + (backwards && node.types ? 8 : 0);
  const at = (along, node, aside = 0) => flow(along, across(node) + aside).join();
  const tip = edge(to, -1, to.length);
  const neck = tip - direction * HEAD_LENGTH;
  const bends = stops.map((stop, index) => {
    const last = stops[index - 1] ?? first;
    const [start, end] = [
      edge(last, 1),
      edge(stop, -1) - (stop === to ? direction * HEAD_LENGTH : 0),
    ];
    const middle = (start + end) / 2;
    return `L${at(start, last)} C${at(middle, last)} ${at(middle, stop)} ${at(end, stop)}`;
  });
  return h(
    "g.link",
    { key: `${rule.id} line`, class: rule.scope, "data-nodes": `${from.number} ${to.number}` },
    h("path.line", {
      d: `M${at(edge(from, 1, from.length), from)} ${bends.join(" ")} L${at(neck, to)}`,
      "stroke-width": 0.8 + 2.2 * rule.confidence,
    }),
    h("path.head", { d: `M${at(tip, to)} L${at(neck, to, -4)} L${at(neck, to, 4)} z` }),
  );
}

// Fades all but what is pointed at, and what that touches.
function highlight(picture, target) {
  const pointed = target && target.closest("[data-nodes]")?.dataset.nodes;
  const parts = [...picture.querySelectorAll("[data-nodes]")];
  const touches = (nodes) => nodes === pointed || nodes.split(" ").includes(pointed);
  const near = new Set(
    parts
      .map((part) => part.dataset.nodes)
      .filter(touches)
      .flatMap((nodes) => [nodes, ...nodes.split(" ")]),
  );
  for (const part of parts)
    part.toggleAttribute("data-faded", Boolean(pointed) && !near.has(part.dataset.nodes));
}
