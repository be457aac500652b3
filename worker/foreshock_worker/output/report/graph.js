// Draws which type leads to which. Rules that differ only in key or order are one link, and a
// side of several types is one box with a line for each.

const MOST_LINKS = 40;
const MOST_LABELLED_LINKS = 16;
const LONGEST_LABEL = 28;
const LINE_HEIGHT = 18;
const HEAD_LENGTH = 8;
const SMALLEST_SCALE = 0.7;

function drawGraph(container, note, rules, chosenType, choose) {
  const all = linksOf(rules);
  const links = all.slice(0, MOST_LINKS);
  note.textContent =
    links.length < all.length
      ? `The ${links.length} strongest of ${figure(all.length)} links. Click a type to see its own.`
      : "Thicker links were seen more often, and darker ones are surer. Click a type to filter.";
  const groups = connectedGroups(links).sort((a, b) => b.length - a.length);
  container.replaceChildren(...groups.map((group) => drawGroup(group, links, chosenType, choose)));
  if (!links.length) container.append(html("p", { class: "empty" }, "No rules to draw."));
}

// The links, strongest first: by support on all keys, weighed by confidence.
function linksOf(rules) {
  const nodes = new Map();
  const links = new Map();
  const entry = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);
  const nodeOf = (types, order) => {
    const lines = types.map((type, index) => (index ? `${JOINERS[order]} ${type}` : type));
    return entry(nodes, lines.join("\n"), () => ({ number: nodes.size, types, lines }));
  };
  for (const rule of rules) {
    const [from, to] = [nodeOf(rule.antecedent, rule.order), nodeOf(rule.consequent, rule.order)];
    const blank = () => ({ from, to, best: rule, byPlace: new Map() });
    const { byPlace } = entry(links, `${from.number} ${to.number}`, blank);
    // A serial rule and its parallel twin count the same incidents.
    entry(byPlace, rule.place, () => rule);
  }
  for (const link of links.values()) {
    // A pool's support already holds that of its keys.
    const all = [...link.byPlace.values()];
    const pooled = all.filter((rule) => rule.isPooled);
    const total = (field) => (pooled.length ? pooled : all).reduce((sum, rule) => sum + rule[field], 0);
    link.support = total("support");
    link.confidence = link.support / total("tries");
  }
  const strength = (link) => link.support * link.confidence;
  return [...links.values()].sort((a, b) => strength(b) - strength(a));
}

function drawGroup(links, everyLink, chosenType, choose) {
  for (const link of links) [link.from, link.to].forEach(measure);
  const isCrowded = links.length > MOST_LABELLED_LINKS;
  const { nodes, width, height } = layOut(links, isCrowded ? document.body.clientWidth - 60 : 0);
  const mostSupport = Math.max(...everyLink.map((link) => link.support));
  for (const link of links) link.element = drawLink(link, mostSupport);
  for (const node of nodes) node.element = drawNode(node, links, chosenType, choose);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, style: `min-width: ${width * SMALLEST_SCALE}px` },
    [...links].reverse().map((link) => link.element),
    nodes.map((node) => node.element),
  );
  picture.classList.toggle("crowded", isCrowded);
  const touching = (node) => links.filter((link) => link.from === node || link.to === node);
  for (const node of nodes) highlightOnHover(picture, node, touching(node));
  for (const link of links) highlightOnHover(picture, link, [link]);
  return picture;
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `13px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;

function measure(node) {
  node.labels = node.lines.map((line) => {
    const letters = [...line];
    return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : line;
  });
  node.width = 22 + Math.max(16, ...node.labels.map((label) => ruler.measureText(label).width));
  node.height = 12 + LINE_HEIGHT * node.lines.length;
}

function drawNode(node, links, chosenType, choose) {
  const { x, y, width, height } = node;
  const lineY = (index) => y + LINE_HEIGHT * (index - (node.lines.length - 1) / 2);
  const element = svg(
    "g",
    { class: "node", role: "button", ...activated(() => choose(node.types[0])) },
    svg("title", {}, node.lines.join(" ")),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8 }),
    node.labels.map((label, index) => svg("text", { x, y: lineY(index) }, label)),
  );
  element.classList.toggle("starts", !links.some((link) => link.to === node));
  element.classList.toggle("ends", !links.some((link) => link.from === node));
  element.classList.toggle("chosen", node.types.includes(chosenType));
  return element;
}

function drawLink(link, mostSupport) {
  const { line, tip, direction, label } = link.from === link.to ? loop(link.from) : route(link);
  const thickness = 1 + 2.2 * Math.sqrt(link.support / mostSupport);
  const back = -direction * HEAD_LENGTH;
  const opacity = 0.3 + 0.65 * link.confidence;
  const others = link.byPlace.size - 1;
  return svg(
    "g",
    { class: "link" },
    svg("title", {}, link.best.text + (others ? ` Also on ${figure(others)} more.` : "")),
    svg("path", { class: "line", d: line, "stroke-width": thickness, opacity }),
    svg("path", { class: "head", d: `M${tip} l${back},-4.5 v9 z`, opacity }),
    svg("text", { x: label[0], y: label[1] - 9 }, link.best.leadText),
  );
}

// Level within a column, and curved between two.
function route(link) {
  const stops = link.backwards ? [...link.path].reverse() : link.path;
  const direction = link.backwards ? -1 : 1;
  const edge = (node, side, size = node.span) => node.x + (side * direction * size) / 2;
  // The two links of a pair that lead to each other must not lie on one line.
  const y = (node) => node.y + (link.backwards && node.width ? 9 : 0);
  const tip = [edge(link.to, -1, link.to.width), y(link.to)];
  let line = `M${edge(link.from, 1, link.from.width)},${y(link.from)}`;
  let label;
  stops.slice(1).forEach((stop, index) => {
    const last = stops[index];
    const [start, end] = [edge(last, 1), edge(stop, -1) - direction * HEAD_LENGTH];
    const middle = (start + end) / 2;
    line += ` H${start} C${middle},${y(last)} ${middle},${y(stop)} ${end},${y(stop)}`;
    // A label keeps away from where links meet.
    const isOnlyWayOut = !link.backwards && last.after.length === 1;
    label ??= isOnlyWayOut
      ? [middle - (Math.abs(y(stop) - y(last)) > 4 ? 6 : -3), y(last) + (y(stop) - y(last)) / 5 + (y(stop) < y(last) - 4 ? 19 : 0)]
      : [middle, (y(last) + y(stop)) / 2 + (link.backwards ? 19 : 0)];
  });
  return { line: `${line} H${tip[0] - direction * HEAD_LENGTH}`, tip, direction, label };
}

function loop({ x, y, height }) {
  const top = y - height / 2;
  const line = `M${x + 12},${top} c8,-12 -28,-16 -26,-5`;
  return { line, tip: [x - 6, top - 4], direction: 1, label: [x + 34, top + 2] };
}

function highlightOnHover(picture, target, links) {
  const highlight = (on) => () => {
    picture.classList.toggle("focused", on);
    for (const near of links.flatMap((link) => [link, link.from, link.to])) {
      near.element.classList.toggle("near", on);
    }
  };
  target.element.addEventListener("pointerenter", highlight(true));
  target.element.addEventListener("pointerleave", highlight(false));
}
