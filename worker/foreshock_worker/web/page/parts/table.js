// Lists that draw one page at a time, so that their size does not slow the browser.
// A column has a `title`, a `style`, `cell(row)`, and perhaps `value(row)` to sort by and a `scale`.

import { choose, chosen } from "../address.js";
import { h } from "../dom.js";
import { remembered } from "../memory.js";
import { figure } from "../words.js";
import { notice } from "./pieces.js";

const collator = new Intl.Collator("en", { numeric: true });

export function numbers(title, value, text = figure) {
  return { title, style: "number", value, cell: (row) => text(value(row)) };
}

// With `details(row)`, a row opens to them.
export function table(name, rows, { columns, pageSize, details, empty }) {
  if (!rows.length) return notice(empty);
  const { shown, pager } = paged(name, sorted(name, rows, columns), pageSize);
  const headings = [details && h("td.opener"), columns.map((each) => heading(name, each))];
  const body = shown.map((row) => tableRow(row, columns, details));
  return [h("table", h("thead", h("tr", headings)), h("tbody", body)), pager];
}

export function paged(name, rows, pageSize) {
  const last = Math.ceil(rows.length / pageSize) - 1;
  // The page follows an open row, which new rows might otherwise push out of sight.
  const open = chosen("open");
  const openAt = open ? rows.findIndex((row) => row.id === open) : -1;
  const asked = Math.floor(openAt >= 0 ? openAt / pageSize : Number(chosen(`${name}.page`)) - 1);
  const page = Math.max(0, Math.min(asked || 0, last));
  const shown = rows.slice(page * pageSize, (page + 1) * pageSize);
  // A button that is `disabled` would drop the focus.
  const turn = (title, to) => {
    const isPossible = to >= 0 && to <= last;
    const onclick = () => isPossible && choose({ [`${name}.page`]: to + 1, open: "" });
    return h("button", { onclick, "aria-disabled": !isPossible }, title);
  };
  const range = `${figure(page * pageSize + 1)} to ${figure(page * pageSize + shown.length)} of ${figure(rows.length)}`;
  const pager =
    last > 0 &&
    h(
      "div.pager",
      { key: "pager" },
      h("p.quiet", range),
      turn("Previous", page - 1),
      turn("Next", page + 1),
    );
  return { shown, pager };
}

function sorted(name, rows, columns) {
  const sort = chosen(`${name}.sort`);
  const { value } = columns.find(({ title }) => title === sort.replace(/^-/, "")) ?? {};
  if (!value) return rows;
  const direction = sort.startsWith("-") ? -1 : 1;
  const compare = (a, b) =>
    typeof a === "string" ? collator.compare(a, b) : (a ?? -1) - (b ?? -1);
  return remembered(`sorted ${name}`, [rows, sort], () =>
    rows
      .map((row) => [value(row), row])
      .sort(([a], [b]) => direction * compare(a, b))
      .map(([, row]) => row),
  );
}

// Figures start with the largest, and names with the first.
function heading(name, { title, style, value, scale }) {
  const sort = chosen(`${name}.sort`);
  const [first, second] = style.includes("number") ? [`-${title}`, title] : [title, `-${title}`];
  const onclick = () =>
    choose({ [`${name}.sort`]: sort === first ? second : first, [`${name}.page`]: "", open: "" });
  const order = (sort === title && "ascending") || (sort === `-${title}` && "descending") || null;
  const label = value ? h("button", { onclick }, title) : (scale ?? h("span", title));
  return h("th", { class: style, scope: "col", "aria-sort": order }, label);
}

function tableRow(row, columns, details) {
  const cells = columns.map(({ title, style, cell }) =>
    h("td", { class: style, "data-title": title }, cell(row)),
  );
  if (!details) return h("tr", { key: row.id }, cells);
  const isExpanded = chosen("open") === row.id;
  const onclick = ({ target }) => {
    if (!target.closest("a")) choose({ open: isExpanded ? "" : row.id }, "open");
  };
  const opener = h(
    "td.opener",
    h("button", { "aria-expanded": isExpanded, "aria-label": "Evidence" }),
  );
  return [
    h("tr.opens", { key: row.id, class: isExpanded && "expanded", onclick }, opener, cells),
    isExpanded &&
      h(
        "tr.details",
        { key: `${row.id} details` },
        h("td", { colspan: cells.length + 1 }, details(row)),
      ),
  ];
}
