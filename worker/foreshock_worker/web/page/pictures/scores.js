// The Record view's charts: a figure over time, claimed against actual, and the trade-off.

import { h } from "../dom.js";
import { counted, figure, minute, percent, wallClock, zoneAt } from "../words.js";
import { bar, dot, path, plot, segment, ticksUpTo } from "./plot.js";

const DAY_MS = 86400e3;
// Past this, empty periods get no room, so that one stray time cannot squeeze the rest.
const MOST_SLOTS = 150;
const FEW_CASES = 5;
const SHARE_TICKS = ticksUpTo(1, percent);
const QUARTER_TICKS = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, percent(share)]);

// A bar for each period. It is paler where it rests on few cases.
export function overTime({ periods, period_ms: periodMs }, { title, field, text, cases, noun }) {
  const known = periods.filter((period) => period[field] !== null);
  if (periods.length < 2 || !known.length) return null;
  const [firstMs, lastMs] = [periods[0].start_ms, periods.at(-1).start_ms];
  const isSparse = (lastMs - firstMs) / periodMs >= MOST_SLOTS;
  const slotOf = (period) =>
    isSparse ? periods.indexOf(period) : (period.start_ms - firstMs) / periodMs;
  const slots = slotOf(periods.at(-1)) + 1;
  const top = text === percent ? 1 : Math.max(1, ...known.map((period) => period[field]));
  const bars = known.map((period) => {
    const tip = `From ${minute(period.start_ms)}: ${text(period[field])}, over ${counted(period[cases], noun)}`;
    const sides = [0.1, 0.9].map((side) => (slotOf(period) + side) / slots);
    return bar(
      period[cases] < FEW_CASES ? "measure few" : "measure",
      sides,
      Math.max(period[field] / top, 0.01),
      tip,
    );
  });
  const isBrief = lastMs - firstMs < DAY_MS;
  const date = (ms) =>
    isBrief ? `${wallClock(ms).slice(-8, -3)} ${zoneAt(ms)}` : wallClock(ms).slice(0, -9);
  const xTicks = [
    [0, date(firstMs), "first"],
    [1, date(lastMs + periodMs), "last"],
  ];
  return plot({ label: `${title} over time`, xTicks, yTicks: ticksUpTo(top, text) }, bars);
}

export function calibrationChart(bands) {
  const most = Math.max(...bands.map((band) => band.warnings));
  const dots = bands.map(({ claimed, actual, warnings }) => {
    const title = `Of ${counted(warnings, "warning")} that said about ${percent(claimed)}, ${percent(actual)} came true`;
    return dot("measure", [claimed, actual], 3 + 7 * Math.sqrt(warnings / most), title);
  });
  const axes = {
    label: "Claimed against actual",
    xTicks: QUARTER_TICKS,
    yTicks: SHARE_TICKS,
    xTitle: "claimed probability",
  };
  return [
    h(
      "p.legend.quiet",
      h("span", h("i.swatch.measure"), "share that came true"),
      h("span", h("i.dashes"), "as claimed"),
    ),
    plot(axes, segment("ideal", [0, 0], [1, 1]), dots),
  ];
}

export function tradeOffChart(rows, warnAbove) {
  const curve = (field, style) => {
    const known = rows.filter((row) => row[field] != null);
    const point = (row) => [row.warn_above, row[field]];
    const title = (row) =>
      `From ${row.warn_above}: ${field} ${percent(row[field])}, with ${figure(row.warnings)} warnings`;
    return [
      path(style, known.map(point)),
      known.map((row) => dot(style, point(row), 3.5, title(row))),
    ];
  };
  const xTicks = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, String(share)]);
  const axes = {
    label: "Precision and recall by warn-above",
    xTicks,
    yTicks: SHARE_TICKS,
    xTitle: "warn-above",
  };
  return [
    h(
      "p.legend.quiet",
      h("span", h("i.stroke.measure"), "precision"),
      h("span", h("i.stroke.other"), "recall"),
      h("span", h("i.dashes"), "this run"),
    ),
    plot(
      axes,
      segment("ideal", [warnAbove, 0], [warnAbove, 1]),
      curve("precision", "measure"),
      curve("recall", "other"),
    ),
  ];
}
