// How warnings and incidents have done. The figures come worked out, and are only shown here.

import { href } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { chip, meter, notice, section } from "../parts/pieces.js";
import { numbers, table } from "../parts/table.js";
import { calibrationChart, overTime, tradeOffChart } from "../pictures/scores.js";
import { counted, duration, figure, minute, percent } from "../words.js";

const MEASURES = [
  {
    title: "Precision",
    field: "precision",
    text: percent,
    cases: "warnings",
    noun: "warning",
    meaning: ofPrecision,
  },
  {
    title: "Recall",
    field: "recall",
    text: percent,
    cases: "due",
    noun: "onset",
    meaning: ofRecall,
  },
  {
    title: "Notice",
    field: "notice_ms",
    text: duration,
    cases: "hits",
    noun: "hit",
    meaning: ofNotice,
  },
  {
    title: "Pages saved",
    field: "pages_saved",
    text: percent,
    cases: "onsets",
    noun: "onset",
    meaning: ofPagesSaved,
  },
];

export function recordView(source) {
  const score = source.score();
  if (!score) return notice("Loading…");
  if (!score.periods.length)
    return notice("Nothing to score yet: no warning has closed, and there has been no incident.");
  return [
    h("p.lead.quiet", coverage(source, score)),
    h(
      "div.measures",
      MEASURES.map((measure) => measureCard(score, measure)),
    ),
    h(
      "div.halves",
      calibrationSection(score),
      score.trade_off?.length > 0 && tradeOffSection(score),
    ),
    typesSection(score),
  ];
}

function coverage(source, { first_ms: firstMs, period_ms: periodMs }) {
  const how = source.isBacktest
    ? "A replay in time order, with nothing learnt beforehand,"
    : "What the workers have published";
  const open = source.open("warning").length;
  const unscored = open ? ` Open warnings (${figure(open)}) count once they close.` : "";
  const range = `from ${minute(firstMs)} to ${minute(source.now())}`;
  const bars = `Each bar is ${duration(periodMs)}, and a pale one rests on few cases.`;
  return `${how} ${range}. ${bars}${unscored}`;
}

function measureCard(score, measure) {
  const { title, field, text, meaning } = measure;
  return h(
    "section.card",
    { id: field },
    h("h2", title),
    h("p.headline", text(score.total[field])),
    h("p.quiet.meaning", meaning(score.total, score)),
    overTime(score, measure),
  );
}

function ofPrecision({ hits, warnings }) {
  return warnings
    ? `${figure(hits)} of ${counted(warnings, "warning")} came true.`
    : "No warning has closed.";
}

function ofRecall(
  { caught, due, onsets, recall },
  { consequent, watched_ms: watchedMs, recall_of_warned_types: ofWarned },
) {
  if (!onsets) return "Not known: onsets are counted from incidents, and there are none.";
  if (!due)
    return watchedMs === null
      ? "Counted from the first warning, and there has been none."
      : "No onset to warn of yet.";
  return [
    `Warned of ${figure(caught)} of ${counted(due, "onset")} of ${consequent.join(", ") || "any type"}`,
    watchedMs ? " since the first warning." : ".",
    ofWarned !== null &&
      percent(ofWarned) !== percent(recall) &&
      ` For the types ever warned of, ${percent(ofWarned)}.`,
  ];
}

function ofNotice({ hits }) {
  return hits ? "The median time from a warning to its onset." : "No warning has come true.";
}

function ofPagesSaved({ onsets, pages }) {
  if (!onsets) return "Not known: there are no incidents.";
  return `${counted(onsets, "onset")} made ${counted(pages, "incident")}. Plain repeats earn no credit.`;
}

function calibrationSection({ calibration }) {
  if (!calibration.length) return null;
  const columns = [
    { title: "Claimed", style: "number", cell: (band) => percent(band.claimed) },
    { title: "Came true", style: "number", cell: (band) => percent(band.actual) },
    { title: "Warnings", style: "number", cell: (band) => figure(band.warnings) },
  ];
  const note = "Of the warnings that say 70%, about 70% should come true.";
  const body = h(
    "div.beside",
    h("figure", calibrationChart(calibration)),
    table("bands", calibration, { columns, pageSize: 10 }),
  );
  return section("calibration", "Claimed against actual", { note }, body);
}

function tradeOffSection({ trade_off: rows, warn_above: warnAbove }) {
  const columns = [
    {
      title: "From",
      style: "number",
      cell: (row) => h(row.warn_above === warnAbove ? "b" : "span", row.warn_above),
    },
    { title: "Precision", style: "number", cell: (row) => percent(row.precision) },
    { title: "Recall", style: "number", cell: (row) => percent(row.recall) },
    { title: "Warnings", style: "number", cell: (row) => figure(row.warnings) },
  ];
  const note = "A higher warn-above gives fewer warnings, and surer ones.";
  const body = h(
    "div.beside",
    h("figure", tradeOffChart(rows, warnAbove)),
    table("trade-off", rows, { columns, pageSize: 20 }),
  );
  return section("trade-off", "The trade-off", { note }, body);
}

function typesSection({ types }) {
  const rows = remembered("scored types", [types], () =>
    types.toSorted((a, b) => b.warnings - a.warnings || b.onsets - a.onsets),
  );
  const name = ({ type }) =>
    type === null ? "All other types" : h("a", { href: href("past", null, { type }) }, chip(type));
  const columns = [
    { title: "Type", style: "pattern", value: (row) => row.type ?? "", cell: name },
    numbers("Warnings", (row) => row.warnings),
    numbers("Precision", (row) => row.precision, meter),
    numbers("Recall", (row) => row.recall, meter),
    numbers("Notice", (row) => row.notice_ms, duration),
    numbers("Onsets", (row) => row.onsets),
    numbers("Pages saved", (row) => row.pages_saved, meter),
  ];
  return section(
    "types",
    "By type",
    { count: rows.length },
    table("types", rows, { columns, pageSize: 20 }),
  );
}
