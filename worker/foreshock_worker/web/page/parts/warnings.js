// Tables of warnings, and the reason for one.

import { href } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import {
  counted,
  duration,
  durations,
  figure,
  minute,
  moment,
  momentNear,
  wholeSeconds,
} from "../words.js";
import { chip, facts, joiner, keyLink, meter, stretch } from "./pieces.js";
import { numbers, table } from "./table.js";

const OUTCOMES = { open: "Open", hit: "Came true", miss: "Did not come" };

const noticeMs = (warning) =>
  warning.came_at && Date.parse(warning.came_at) - Date.parse(warning.at);

export function openWarningsTable(source, warnings, { empty, hasPlace = true }) {
  const now = source.now();
  const columns = [
    {
      title: "Time left",
      style: "left",
      value: (warning) => Date.parse(warning.until),
      cell: (warning) => timeLeft(warning, now),
    },
    ...sharedColumns(hasPlace),
    { title: "By", style: "date", cell: (warning) => momentNear(warning.until, now) },
  ];
  return table("warnings", overdueLast(warnings, now), {
    columns,
    pageSize: 12,
    details: warningDetails,
    empty,
  });
}

// While workers lag, warnings whose time is up must not bury those that can still be acted on.
function overdueLast(warnings, now) {
  const overdue = Math.max(
    0,
    warnings.findIndex((warning) => Date.parse(warning.until) > now),
  );
  return remembered("overdue last", [warnings, overdue], () => [
    ...warnings.slice(overdue),
    ...warnings.slice(0, overdue),
  ]);
}

export function closedWarningsTable(warnings, { empty, hasPlace = true }) {
  const columns = [
    { title: "Outcome", style: "left", value: (warning) => warning.state, cell: outcome },
    ...sharedColumns(hasPlace),
    {
      title: "Raised",
      style: "date",
      value: (warning) => warning.at,
      cell: (warning) => minute(warning.at),
    },
  ];
  return table("closed-warnings", warnings, {
    columns,
    pageSize: 12,
    details: warningDetails,
    empty,
  });
}

export function warningDetails(warning) {
  const { id, because, came_at: cameAt } = warning;
  const dated = (event) => h("div", cause(event, warning), ` at ${moment(event.time)}`);
  const list = facts({
    Because: because.map(dated),
    Raised: moment(warning.at),
    Expected: stretch(moment(warning.from), moment(warning.until)),
    Came: cameAt && `${moment(cameAt)}, with ${duration(noticeMs(warning))} of notice`,
    Id: h("a", { href: href("warning", id) }, id),
  });
  return [h("p.sentence", warning.text), list];
}

export function outcome(warning) {
  const notice = warning.came_at && h("span.quiet", ` after ${duration(noticeMs(warning))}`);
  return [h("span.outcome", { class: warning.state }, OUTCOMES[warning.state]), notice];
}

// A worker calls a warning missed only once it has caught up, so one can be open past its time.
export function timeLeft(warning, now) {
  const [soonestMs, latestMs] = [warning.from, warning.until].map((time) =>
    wholeSeconds(Date.parse(time) - now),
  );
  if (latestMs <= 0) return [h("b", "Time is up"), h("span.quiet", ` ${duration(-latestMs)} ago`)];
  if (soonestMs <= 0) return h("b.due", `within ${duration(latestMs)}`);
  return h("b", durations(soonestMs, latestMs));
}

function cause(event, warning) {
  return [chip(event.type), event.key !== warning.key && [" on ", keyLink(event)]];
}

function sharedColumns(hasPlace) {
  const reason = (warning) => [
    warning.because.map((event, index) => [index > 0 && joiner("+"), cause(event, warning)]),
    h(
      "span.quiet.whole",
      ` followed by it ${figure(warning.hits)} of ${counted(warning.trials, "time")}`,
    ),
  ];
  return [
    hasPlace && { title: "Key", style: "place", value: (warning) => warning.key, cell: keyLink },
    {
      title: "Expected",
      style: "expected",
      value: (warning) => warning.expect,
      cell: (warning) => chip(warning.expect, "ends"),
    },
    numbers("Probability", (warning) => warning.probability, meter),
    { title: "Reason", style: "pattern reason", cell: reason },
  ].filter(Boolean);
}
