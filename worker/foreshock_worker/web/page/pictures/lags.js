// A rule's lags against chance: how often its consequent came in each stretch of time after it.

import { h } from "../dom.js";
import { duration, durations, figure } from "../words.js";
import { bar, path, plot, roundUp, ticksUpTo } from "./plot.js";

const MOST_LAG_TICKS = 5;

export function lagsPicture({ lags: { edges_ms: edges, seen, chance }, window_ms: window }) {
  const bins = seen.length;
  const top = roundUp(Math.max(...seen, ...chance));
  // A bin holds the lags after one edge and up to the next, and is as wide as the others.
  const binOf = (ms) => edges.slice(1, -1).filter((edge) => edge < ms).length;
  const shaded = window && [binOf(window.from) / bins, (binOf(window.until) + 1) / bins];
  const counts = seen.map((count, bin) => {
    const byChance = figure(Number(chance[bin].toPrecision(2)));
    const title = `${durations(edges[bin], edges[bin + 1])}: ${figure(count)}, and ${byChance} by chance`;
    return bar("seen", [(bin + 0.08) / bins, (bin + 0.92) / bins], count / top, title);
  });
  const steps = chance.flatMap((count, bin) => [
    [bin / bins, count / top],
    [(bin + 1) / bins, count / top],
  ]);
  const every = Math.ceil(bins / MOST_LAG_TICKS);
  const xTicks = edges
    .map((ms, bin) => [bin / bins, duration(ms)])
    .filter((_, bin) => bin % every === 0);
  const axes = {
    label: "Lags against chance",
    xTicks,
    yTicks: ticksUpTo(top, figure),
    xTitle: "time after the cause",
  };
  return h(
    "figure.lags",
    h(
      "figcaption.legend.quiet",
      h("span", h("i.swatch.seen"), "times it came"),
      h("span", h("i.stroke.chance"), "by chance"),
      window && h("span", h("i.swatch.window"), "the rule's window"),
    ),
    plot(axes, window && bar("window", shaded, 1), counts, path("chance", steps)),
  );
}
