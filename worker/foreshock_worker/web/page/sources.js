// Where the data comes from: the file itself, or a server. Views see no difference.
//
//   open(kind)            the open records, in order. The same array until one of them changes.
//   whole(kind, id)       one record with all its fields, or null if it is not held
//   closed(kind, filter)  { items, hasMore }: the latest closed records
//   score()               the figures of the Record view
//
// The last three give undefined while the answer is on its way.

import { remembered } from "./memory.js";
import { KINDS, ORDERS, isOpen, matching, newestFirst, prepared } from "./records.js";

const ASK_EVERY_MS = 1000;
// Where drawing is slow, as with 100,000 rules that keep changing, most of the time is the reader's.
const REST_FACTOR = 10;
const FRESH_MS = 2500;
// A server that has not begun to answer by then is taken for lost, and one that has gets longer.
const PATIENCE_MS = 8000;
const DOWNLOAD_PATIENCE_MS = 300e3;
const MOST_CLOSED = 500;

export function sourceOf(data, onChange) {
  return data.source === "live" ? new LiveSource(data, onChange) : new FileSource(data);
}

class FileSource {
  isLive = false;
  isReady = true;
  #records;
  #score;
  #cut;

  constructor({ source, records, episodes, names, advice, score, until_ms, cut = [] }) {
    Object.assign(this, {
      advice,
      isBacktest: source === "backtest",
      now: () => until_ms ?? Date.now(),
    });
    const all = records.concat(episodes.map((row, id) => unpackedEpisode(row, id, names)));
    this.#records = Map.groupBy(all.map(prepared), (record) => record.kind);
    this.#score = score;
    this.#cut = cut;
  }

  open(kind) {
    return remembered(`open ${kind}`, [], () => this.#all(kind).filter(isOpen).sort(ORDERS[kind]));
  }

  whole(kind, id) {
    return this.#all(kind).find((record) => record.id === id) ?? null;
  }

  closed(kind, { key, type }) {
    return remembered(`closed ${kind}`, [key, type], () => {
      const items = matching(this.#all(kind), { key, type }).filter((record) => !isOpen(record));
      return { items: items.sort(newestFirst), hasMore: this.#cut.includes(kind) };
    });
  }

  score() {
    return this.#score;
  }

  #all(kind) {
    return this.#records.get(kind) ?? [];
  }
}

function unpackedEpisode([support, ...numbers], id, names) {
  const [order, key, pool, since, until, announced_at, ...events] = numbers.map(
    (number) => names[number],
  );
  return { kind: "episode", id, support, order, key, pool, since, until, announced_at, events };
}

// Keeps a copy of the open records by asking for what has changed, and asks for the rest as needed.
class LiveSource {
  isLive = true;
  isReady = false;
  advice = [];
  // The server's word on Kafka, and when the server itself was last heard if it has gone silent.
  status = null;
  lostSince = null;
  #records = Object.fromEntries(KINDS.map((kind) => [kind, new Map()]));
  #sorted = {};
  #answers = new Map();
  #cursor = "";
  #heardAt = Date.now();
  #clockAheadMs = 0;
  #onChange;

  constructor({ name }, onChange) {
    this.name = name;
    this.#onChange = onChange;
    this.#follow();
  }

  // By the server's clock, as a reader's may be wrong.
  now() {
    return Date.now() + this.#clockAheadMs;
  }

  open(kind) {
    return (this.#sorted[kind] ??= [...this.#records[kind].values()].sort(ORDERS[kind]));
  }

  whole(kind, id) {
    return this.#answer(`api/${kind}s/${encodeURIComponent(id)}`, prepared);
  }

  closed(kind, filter) {
    // The server reads `?` and `[` as parts of a glob, and the page does not.
    const literal = (name) => name.trim().replace(/[?[]/g, "[$&]");
    const names = Object.entries(filter).map(([field, name]) => [field, literal(name)]);
    const query = new URLSearchParams([
      ["state", "closed"],
      ["limit", MOST_CLOSED],
      ...names.filter(([, name]) => name),
    ]);
    return this.#answer(`api/${kind}s?${query}`, ({ items, next }) => ({
      items: items.map(prepared),
      hasMore: !!next,
    }));
  }

  score() {
    return this.#answer("api/record", (score) => score);
  }

  async #follow() {
    try {
      this.#apply(await fetchJson(`changes?after=${this.#cursor}`));
      [this.lostSince, this.#heardAt] = [null, this.now()];
    } catch {
      this.lostSince = this.#heardAt;
    }
    this.#forgetUnused();
    const start = performance.now();
    try {
      this.#onChange();
    } finally {
      setTimeout(
        () => this.#follow(),
        Math.max(ASK_EVERY_MS, REST_FACTOR * (performance.now() - start)),
      );
    }
  }

  #apply({ status, cursor, is_whole, changed, departed, answeredAt }) {
    this.status = status;
    // The time that an answer takes would make a countdown stutter.
    if (Math.abs(status.now_ms - answeredAt - this.#clockAheadMs) > 1000)
      this.#clockAheadMs = status.now_ms - answeredAt;
    if (!cursor) return;
    for (const [kind, ids] of Object.entries(departed)) {
      if (is_whole) this.#records[kind].clear();
      for (const id of ids) this.#records[kind].delete(id);
      if (is_whole || ids.length) this.#sorted[kind] = null;
    }
    for (const record of changed) {
      this.#records[record.kind].set(record.id, prepared(record));
      this.#sorted[record.kind] = null;
    }
    [this.#cursor, this.isReady] = [cursor, true];
  }

  // The last answer, while a newer one is fetched.
  #answer(path, read) {
    if (!this.#answers.has(path)) this.#answers.set(path, { askedAt: 0 });
    const answer = this.#answers.get(path);
    answer.usedAt = Date.now();
    if (answer.usedAt - answer.askedAt > FRESH_MS) {
      answer.askedAt = answer.usedAt;
      const keep = (body) => {
        answer.value = body && read(body);
        this.#onChange();
      };
      // `#follow` tells the reader of a server that does not answer.
      fetchJson(path).then(keep, () => {});
    }
    return answer.value;
  }

  #forgetUnused() {
    for (const [path, { usedAt }] of this.#answers) {
      if (Date.now() - usedAt > DOWNLOAD_PATIENCE_MS) this.#answers.delete(path);
    }
  }
}

// Gives null for what is not there. `answeredAt` is when the server began its answer.
async function fetchJson(path) {
  const aborter = new AbortController();
  const timer = setTimeout(() => aborter.abort(), PATIENCE_MS);
  const signal = AbortSignal.any([aborter.signal, AbortSignal.timeout(DOWNLOAD_PATIENCE_MS)]);
  const response = await fetch(path, { signal }).finally(() => clearTimeout(timer));
  const answeredAt = Date.now();
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return Object.assign(await response.json(), { answeredAt });
}
