// Lays a directed graph out in columns, causes on the left (Sugiyama's method).
// A node has a `width` and a `height`, and gets `x` and `y`, its centre. A link has `from` and
// `to`, and gets `path`, the nodes and waypoints that it passes from left to right.

const COLUMN_GAP = 80;
const ROW_GAP = 14;
const MARGIN = 10;

// Splits links into groups that share no node, keeping their order.
function connectedGroups(links) {
  const parent = new Map();
  const root = (node) => (parent.has(node) ? root(parent.get(node)) : node);
  for (const { from, to } of links) if (root(from) !== root(to)) parent.set(root(from), root(to));
  const groups = new Map(links.map((link) => [root(link.from), []]));
  for (const link of links) groups.get(root(link.from)).push(link);
  return [...groups.values()];
}

// Links come strongest first, so it is the weakest of a cycle that is drawn backwards.
// Given `room`, the columns spread out to fill that width.
function layOut(links, room = 0) {
  const nodes = [...new Set(links.flatMap((link) => [link.from, link.to]))];
  for (const node of nodes) Object.assign(node, { before: [], after: [] });
  const forwards = links.filter((link) => link.from !== link.to);
  for (const link of forwards) {
    link.backwards = reachable(link.to).has(link.from);
    link.path = link.backwards ? [link.to, link.from] : [link.from, link.to];
    connect(...link.path);
  }
  const columns = intoColumns(nodes);
  for (const node of nodes) Object.assign(node, { before: [], after: [] });
  for (const link of forwards) addWaypoints(link, columns);
  return { nodes, width: placeAcross(columns, room), height: placeDown(columns) };
}

function connect(left, right) {
  left.after.push(right);
  right.before.push(left);
}

function reachable(start) {
  const found = new Set([start]);
  for (const node of found) node.after.forEach((next) => found.add(next));
  return found;
}

function intoColumns(nodes) {
  const depth = (node) => (node.column ??= 1 + Math.max(-1, ...node.before.map(depth)));
  nodes.forEach(depth);
  // Where that makes links shorter in all, a node moves up to its nearest effect.
  for (const node of [...nodes].sort((a, b) => b.column - a.column)) {
    if (node.after.length > node.before.length) {
      node.column = Math.min(...node.after.map((next) => next.column)) - 1;
    }
  }
  const columns = Array.from({ length: 1 + Math.max(...nodes.map(depth)) }, () => []);
  for (const node of nodes) columns[node.column].push(node);
  return columns;
}

// A link keeps a slot in each column that it crosses, so that it never runs behind a node.
function addWaypoints(link, columns) {
  const [left, right] = link.path;
  link.path = [left];
  for (let column = left.column + 1; column < right.column; column++) {
    const waypoint = { width: 0, height: -3, before: [], after: [] };
    columns[column].push(waypoint);
    link.path.push(waypoint);
  }
  link.path.push(right);
  link.path.slice(1).forEach((stop, index) => connect(link.path[index], stop));
}

function placeAcross(columns, room) {
  const spans = columns.map((column) => Math.max(0, ...column.map((node) => node.width)));
  const free = spans.reduce((rest, span) => rest - span, room - 2 * MARGIN);
  const gap = Math.max(COLUMN_GAP, free / columns.length);
  let left = MARGIN;
  spans.forEach((span, index) => {
    for (const node of columns[index]) Object.assign(node, { x: left + span / 2, span });
    left += span + gap;
  });
  return left - gap + MARGIN;
}

function placeDown(columns) {
  for (const column of columns) stack(column, () => 0);
  const sweep = (order, neighbours) => {
    for (const column of order) stack(column, (node) => meanY(neighbours(node)) ?? node.y);
  };
  for (let round = 0; round < 8; round++) {
    sweep(columns, (node) => node.before);
    sweep([...columns].reverse(), (node) => node.after);
  }
  for (let round = 0; round < 8; round++) sweep(columns, (node) => [...node.before, ...node.after]);
  const all = columns.flat();
  const top = Math.min(...all.map((node) => node.y - node.height / 2)) - 2 * MARGIN;
  for (const node of all) node.y -= top;
  return Math.max(...all.map((node) => node.y + node.height / 2)) + MARGIN;
}

function meanY(nodes) {
  return nodes.length ? nodes.reduce((sum, node) => sum + node.y, 0) / nodes.length : null;
}

// Puts each node as near to the height that it wants as the others allow: nodes that would
// overlap become one block, which sits at the mean of their wishes.
function stack(column, wanted) {
  for (const node of column) node.y = wanted(node);
  column.sort((a, b) => a.y - b.y);
  const blocks = [];
  for (const node of column) {
    const size = node.height + ROW_GAP;
    let block = { nodes: [node], size, top: node.y - size / 2 };
    while (blocks.length && blocks.at(-1).top + blocks.at(-1).size > block.top) {
      const above = blocks.pop();
      const nodes = [...above.nodes, ...block.nodes];
      const tops = above.top * above.nodes.length + (block.top - above.size) * block.nodes.length;
      block = { nodes, size: above.size + block.size, top: tops / nodes.length };
    }
    blocks.push(block);
  }
  for (let { nodes, top } of blocks) {
    for (const node of nodes) {
      node.y = top + (node.height + ROW_GAP) / 2;
      top += node.height + ROW_GAP;
    }
  }
}
