// Lays a directed graph out in ranks, causes first (Sugiyama's method), whichever way it will run.
// A node has a `length` along the flow and a `breadth` across it, and gets `along` and `across`,
// its centre. A link has `from`, `to` and a `label`, which is placed like a node so that nothing
// can overprint it. It gets `path`, all that it passes from rank to rank, and `backwards`.

const RANK_GAP = 20;
const BEND_GAP = 14;
const ROW_GAP = 8;
const MARGIN = 4;

// Links come strongest first, so it is the weakest of a cycle that is drawn backwards.
// Crowded ranks spread out, up to a length of `room`.
export function layOut(links, room) {
  const nodes = [...new Set(links.flatMap((link) => [link.from, link.to]))];
  disconnect(nodes);
  for (const link of links) {
    link.backwards = reachable(link.to).has(link.from);
    link.path = link.backwards ? [link.to, link.from] : [link.from, link.to];
    connect(...link.path);
  }
  const ranks = intoRanks(nodes);
  disconnect(nodes);
  for (const link of links) addWaypoints(link, ranks);
  return { nodes, length: placeAlong(ranks, room), breadth: placeAcross(ranks) };
}

function disconnect(nodes) {
  for (const node of nodes) Object.assign(node, { before: [], after: [] });
}

function connect(earlier, later) {
  earlier.after.push(later);
  later.before.push(earlier);
}

function reachable(start) {
  const found = new Set([start]);
  for (const node of found) node.after.forEach((next) => found.add(next));
  return found;
}

// Nodes take the even ranks, which leaves the odd ones to labels.
function intoRanks(nodes) {
  const depth = (node) => (node.rank ??= 2 + Math.max(-2, ...node.before.map(depth)));
  nodes.forEach(depth);
  // Where that makes links shorter in all, a node moves up to its nearest effect.
  for (const node of nodes.toSorted((a, b) => b.rank - a.rank)) {
    if (node.after.length > node.before.length)
      node.rank = Math.min(...node.after.map((next) => next.rank)) - 2;
  }
  const ranks = Array.from({ length: 1 + Math.max(...nodes.map(depth)) }, () => []);
  for (const node of nodes) ranks[node.rank].push(node);
  return ranks;
}

// A link keeps a slot in each rank that it crosses, so that it never runs behind a node.
function addWaypoints(link, ranks) {
  const [first, last] = link.path;
  const labelRank = link.backwards ? last.rank - 1 : first.rank + 1;
  link.path = [first];
  for (let rank = first.rank + 1; rank < last.rank; rank++) {
    const waypoint = rank === labelRank ? link.label : { length: 0, breadth: 0 };
    disconnect([waypoint]);
    ranks[rank].push(waypoint);
    link.path.push(waypoint);
  }
  link.path.push(last);
  link.path.slice(1).forEach((stop, index) => connect(link.path[index], stop));
}

// The more links there are between two ranks, the further they have to bend.
function placeAlong(ranks, room) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const spans = ranks.map((rank) => Math.max(0, ...rank.map((node) => node.length)));
  const bends = ranks.map((rank) => Math.max(0, sum(rank.map((node) => node.after.length)) - 1));
  const free = room - sum(spans) - RANK_GAP * ranks.length;
  const bendGap = Math.max(1, Math.min(BEND_GAP, free / (sum(bends) || 1)));
  let start = MARGIN;
  ranks.forEach((rank, index) => {
    for (const node of rank)
      Object.assign(node, { along: start + spans[index] / 2, span: spans[index] });
    start += spans[index] + RANK_GAP + bendGap * bends[index];
  });
  return start - RANK_GAP + MARGIN;
}

function placeAcross(ranks) {
  for (const rank of ranks) stack(rank, () => 0);
  const sweep = (order, neighbours) => {
    for (const rank of order) stack(rank, (node) => meanAcross(neighbours(node)) ?? node.across);
  };
  for (let round = 0; round < 8; round++) {
    sweep(ranks, (node) => node.before);
    sweep([...ranks].reverse(), (node) => node.after);
  }
  for (let round = 0; round < 8; round++) sweep(ranks, (node) => [...node.before, ...node.after]);
  const all = ranks.flat();
  const top = Math.min(...all.map((node) => node.across - node.breadth / 2)) - MARGIN;
  for (const node of all) node.across -= top;
  return Math.max(...all.map((node) => node.across + node.breadth / 2)) + MARGIN;
}

function meanAcross(nodes) {
  return nodes.length ? nodes.reduce((sum, node) => sum + node.across, 0) / nodes.length : null;
}

// Puts each node as near to where it wants to be as the others allow: nodes that would
// overlap become one block, which sits at the mean of their wishes.
function stack(rank, wanted) {
  for (const node of rank) node.across = wanted(node);
  rank.sort((a, b) => a.across - b.across);
  const blocks = [];
  for (const node of rank) {
    const size = node.breadth + ROW_GAP;
    let block = { nodes: [node], size, top: node.across - size / 2 };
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
      node.across = top + (node.breadth + ROW_GAP) / 2;
      top += node.breadth + ROW_GAP;
    }
  }
}
