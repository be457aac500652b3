// A table that sorts, and draws one page at a time, so that its size does not slow the browser.
// A column has a `title`, a `style`, `cell(row)`, `value(row)` to sort by, and perhaps a `scale`.

const collator = new Intl.Collator("en", { numeric: true });
const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);

class Table {
  constructor(section, { noun, columns, pageSize, evidence }) {
    Object.assign(this, { noun, columns, pageSize, evidence });
    this.headings = columns.map((column) => {
      const button = html("button", { onclick: () => this.sortBy(column) }, column.title);
      return html("th", { class: column.style, scope: "col" }, button, column.scale ?? "");
    });
    this.body = html("tbody");
    this.count = html("p", { class: "quiet", role: "status" });
    this.previous = html("button", { onclick: () => this.turnTo(this.page - 1) }, "Previous");
    this.next = html("button", { onclick: () => this.turnTo(this.page + 1) }, "Next");
    const table = html("table", {}, html("thead", {}, html("tr", {}, this.headings)), this.body);
    section.append(
      html("div", { class: "scroll" }, table),
      html("div", { class: "pager" }, this.count, this.previous, this.next),
    );
  }

  show(rows) {
    this.rows = rows;
    if (this.sortedBy) {
      const valued = rows.map((row) => [this.sortedBy.value(row), row]);
      valued.sort(([a], [b]) => this.direction * compare(a, b));
      this.rows = valued.map(([, row]) => row);
    }
    this.turnTo(0);
  }

  // Figures start with the largest, and names with the first.
  sortBy(column) {
    const first = column.style === "number" ? -1 : 1;
    this.direction = this.sortedBy === column ? -this.direction : first;
    this.sortedBy = column;
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    const order = this.direction > 0 ? "ascending" : "descending";
    this.headings[this.columns.indexOf(column)].setAttribute("aria-sort", order);
    this.show(this.rows);
  }

  turnTo(page) {
    this.page = page;
    const [start, total] = [page * this.pageSize, this.rows.length];
    const end = Math.min(start + this.pageSize, total);
    this.body.replaceChildren(...this.rows.slice(start, end).map((row) => this.drawRow(row)));
    this.count.textContent = total
      ? `${figure(start + 1)} to ${figure(end)} of ${figure(total)}`
      : `No ${this.noun}.`;
    this.previous.disabled = page === 0;
    this.next.disabled = end === total;
    this.previous.hidden = this.next.hidden = total <= this.pageSize;
  }

  drawRow(row) {
    const cells = this.columns.map(({ style, cell }) => html("td", { class: style }, cell(row)));
    if (!this.evidence) return html("tr", {}, cells);
    const wide = html("td", { colspan: cells.length }, this.evidence(row));
    const evidence = html("tr", { class: "evidence" }, wide);
    const toggle = ({ currentTarget: line }) => {
      if (evidence.isConnected) evidence.remove();
      else line.after(evidence);
      line.setAttribute("aria-expanded", evidence.isConnected);
    };
    return html("tr", { "aria-expanded": false, ...activated(toggle) }, cells);
  }
}
