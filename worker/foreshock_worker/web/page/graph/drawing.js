// Draws one cascade.

import { chosen, filterBy, href } from "../address.js";
import { h } from "../dom.js";
import { figure, percent } from "../words.js";
import { LINE_HEIGHT, boxesOf } from "./boxes.js";

const HEAD_LENGTH = 7;
const SMALLEST_SCALE = 0.85;

// Draws `shown`, which are some of `all`. It is `all` that says where the cascade starts and ends.
export function drawCascade(shown, all, isChosen, room) {
  const { flow, nodes, links, width, height } = boxesOf(shown, room);
  const [causes, effects] = ["antecedent", "consequent"].map(
    (side) => new Set(all.flatMap((rule) => rule[side])),
  );
  const styles = ({ types }) => [
    !types.some((type) => effects.has(type)) && "starts",
    !types.some((type) => causes.has(type)) && "ends",
    types.some(isChosen) && "chosen",
  ];
  return h(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      style: `min-width: ${width * SMALLEST_SCALE}px`,
      onpointerover: ({ currentTarget, target }) => highlight(currentTarget, target),
      onpointerleave: ({ currentTarget }) => highlight(currentTarget, null),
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
  const hits = `${figure(rule.support)} of ${figure(rule.antecedent_support)}`;
  const title = `${from.title} ⇒ ${to.title}, typically ${label.text} later: ${hits} (${percent(rule.confidence)})`;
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
  const onfocus = ({ target }) =>
    target.matches(":focus-visible") && highlight(target.ownerSVGElement, target);
  const onblur = ({ target }) => highlight(target.closest("svg"), null);
  return { tabindex: 0, onclick, onkeydown, onfocus, onblur };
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
  const pointed = target?.closest("[data-nodes]")?.dataset.nodes;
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
