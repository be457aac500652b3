// The address holds all that the reader has chosen, as in #/rules?type=link_down&rules.page=2.
// So a view can be sent to someone, and Back and a reload give the same view.

export const address = { view: "", name: "", query: new URLSearchParams() };

let redraw;
let lastEdited = null;

export const chosen = (parameter) => address.query.get(parameter) ?? "";

export function href(view, name = null, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${view}${name === null ? "" : `/${encodeURIComponent(name)}`}${search && `?${search}`}`;
}

// Changes the query. Edits in a row to one `field`, such as keystrokes, are one step for Back.
export function choose(changes, field = null) {
  const query = { ...Object.fromEntries(address.query), ...changes };
  const step = field !== null && field === lastEdited ? "replaceState" : "pushState";
  history[step]({}, "", href(address.view, address.name || null, query));
  lastEdited = field;
  readAddress();
  redraw();
}

// A new filter also turns every table back to its first page.
export function filterBy(changes, field = null) {
  const stale = [...address.query.keys()].filter(
    (name) => name.endsWith(".page") || name === "open",
  );
  choose({ ...Object.fromEntries(stale.map((name) => [name, ""])), ...changes }, field);
}

export function followAddress(draw) {
  redraw = draw;
  const arrive = () => {
    lastEdited = null;
    readAddress();
    draw();
    // An entry with no state is a link that was just followed, and not a step back or forward.
    if (history.state === null) scrollTo(0, 0);
    history.replaceState({}, "");
  };
  addEventListener("popstate", () => {
    arrive();
    if (document.activeElement === document.body)
      document.querySelector("main").focus({ preventScroll: true });
  });
  arrive();
}

function readAddress() {
  const [, view, name, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/);
  Object.assign(address, { view, name: decoded(name), query: new URLSearchParams(search) });
}

function decoded(name) {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
