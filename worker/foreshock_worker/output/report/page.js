// Reads the findings, says what each table shows, and applies the filters to the whole page.

const MOST_SUGGESTIONS = 2000;
const TICKS = [
  [1, "1 ms"], [10, "10 ms"], [100, "0.1 s"], [1e3, "1 s"], [1e4, "10 s"], [6e4, "1 min"],
  [3e5, "5 min"], [36e5, "1 h"], [864e5, "1 d"], [2592e6, "30 d"], [31536e6, "1 y"],
];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rules = data.rules.map((rule) => ({ ...rule, types: [...rule.antecedent, ...rule.consequent] }));
const episodes = data.episodes.map(([support, ...numbers]) => {
  const [order, place, ...types] = numbers.map((number) => data.names[number]);
  return { support, order, place, types };
});
const findings = rules.concat(episodes);
const places = new Set(findings.map((finding) => finding.place));
const types = new Set(findings.flatMap((finding) => finding.types));

const moment = (time) => time.slice(0, 19).replace("T", " ");
const period = ({ since, until }) => `${moment(since)} to ${moment(until)} UTC`;
const joiner = (sign) => html("span", { class: "joiner" }, sign);

function chips(names, order, style = "") {
  const chip = (name) => html("bdi", { class: `chip ${style}` }, name);
  return names.flatMap((name, index) => (index ? [joiner(JOINERS[order]), chip(name)] : chip(name)));
}

// One logarithmic scale serves every rule, so that rows can be compared at a glance.
function leadTimeColumn() {
  const shortest = rules.reduce((least, rule) => Math.min(least, rule.lead.p10 || Infinity), Infinity);
  const longest = rules.reduce((most, rule) => Math.max(most, rule.lead.p90), 1);
  const first = Math.max(0, TICKS.slice(0, -1).findLastIndex(([ms]) => ms <= Math.min(shortest, longest)));
  const last = Math.max(first + 1, TICKS.findLastIndex(([ms]) => ms < longest) + 1);
  const ticks = TICKS.slice(first, last + 1);
  const [low, high] = [ticks[0][0], ticks.at(-1)[0]];
  const at = (ms) => (100 * Math.log(Math.min(high, Math.max(low, ms)) / low)) / Math.log(high / low);
  const mark = (style, from, to) =>
    html("i", { class: style, style: `left: ${at(from)}%; ${to ? `width: ${at(to) - at(from)}%` : ""}` });
  const labelled = ticks.filter((_, index) => index % Math.ceil(ticks.length / 5) === 0);
  const labels = labelled.map(([ms, text]) => html("span", { style: `left: ${at(ms)}%` }, text));
  return {
    title: "Range",
    style: "ranges",
    scale: rules.length ? html("div", { class: "axis" }, labels) : "",
    value: ({ lead }) => lead.p90 - lead.p10,
    cell: ({ lead, leadRangeText }) =>
      html(
        "div",
        { class: "range", role: "img", title: leadRangeText },
        ticks.map(([ms]) => mark("tick", ms)),
        mark("spread", lead.p10, lead.p90),
        mark("median", lead.p50),
      ),
  };
}

const column = (title, style, value, cell = value) => ({ title, style, value, cell });
const KEY = column("Key", "place", (row) => row.place);
const ORDER = column("Order", "quiet", (row) => row.order);
const SUPPORT = column("Support", "number", (row) => row.support, (row) => figure(row.support));
const typesInOrder = (row) => row.types.join(" ");

const ruleTable = new Table(byId("rules"), {
  noun: "rules",
  pageSize: 20,
  columns: [
    KEY,
    column("Rule", "pattern", typesInOrder, (rule) => [
      ...chips(rule.antecedent, rule.order),
      joiner("⇒"),
      ...chips(rule.consequent, rule.order, "ends"),
    ]),
    ORDER,
    SUPPORT,
    column("Confidence", "number", (rule) => rule.confidence, (rule) => [
      rule.confidenceText,
      html("span", { class: "meter" }, html("i", { style: `width: ${100 * rule.confidence}%` })),
    ]),
    column("Lift", "number", (rule) => rule.lift, (rule) => rule.liftText),
    column("Lead time", "number", (rule) => rule.lead.p50, (rule) => rule.leadText),
    leadTimeColumn(),
  ],
  evidence: (rule) => [
    html("p", {}, rule.text),
    ...[
      `Lead time ${rule.leadRangeText}. Last seen ${rule.lastSeen.map(moment).join(", ")}.`,
      `Counted from ${period(rule)}. Id ${rule.id}.`,
    ].map((line) => html("p", { class: "quiet" }, line)),
  ],
});

const episodeTable = new Table(byId("episodes"), {
  noun: "episodes",
  pageSize: 10,
  columns: [
    KEY,
    column("Episode", "pattern", typesInOrder, (episode) => chips(episode.types, episode.order)),
    ORDER,
    SUPPORT,
  ],
});

// A whole name matches itself alone, so that key 1 is not also keys 10 to 19.
function matching(names, wanted) {
  if (names.has(wanted)) return new Set([wanted]);
  return new Set([...names].filter((name) => name.toLowerCase().includes(wanted.toLowerCase())));
}

const filters = byId("filters");

function applyFilters() {
  const { key, type, confidence, floor } = filters.elements;
  floor.value = `${confidence.value}%`;
  const [wantedPlaces, wantedTypes] = [matching(places, key.value), matching(types, type.value)];
  const isWanted = (row) => wantedPlaces.has(row.place) && row.types.some((name) => wantedTypes.has(name));
  const shown = rules.filter((rule) => isWanted(rule) && rule.confidence >= confidence.value / 100);
  drawGraph(byId("graph"), byId("graph-note"), shown, type.value, (chosen) => {
    type.value = type.value === chosen ? "" : chosen;
    applyFilters();
  });
  ruleTable.show(shown);
  episodeTable.show(episodes.filter(isWanted));
}

function suggest(list, names) {
  const some = [...names].slice(0, MOST_SUGGESTIONS).sort(collator.compare);
  list.append(...some.map((value) => html("option", { value })));
}

const totals = { rule: rules.length, key: data.keys, type: types.size, episode: episodes.length };
for (const [noun, total] of Object.entries(totals)) {
  const name = html("dt", { class: "quiet" }, total === 1 ? noun : `${noun}s`);
  byId("totals").append(html("div", {}, name, html("dd", {}, figure(total))));
}
byId("period").textContent = data.since ? `Counted from ${period(data)}` : "Nothing was found.";
suggest(byId("keys"), places);
suggest(byId("types"), types);
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
// A form still holds its old values while the reset event runs.
filters.addEventListener("reset", () => setTimeout(applyFilters));
applyFilters();
