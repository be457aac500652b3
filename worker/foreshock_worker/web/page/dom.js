// Views describe elements with `h`, and `render` changes the document only where it differs, so
// that focus, selection and scrolling outlive an update. A string becomes text, never markup.

const SVG_SPACE = "http://www.w3.org/2000/svg";
// Control characters and direction overrides, which would hide or reorder what is around them.
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const described = new WeakMap();

// `name` is a tag and its classes, as in "td.number". A `key` says which sibling is which.
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const hasAttributes = rest[0]?.constructor === Object && !("tag" in rest[0]);
  const attributes = hasAttributes ? { ...rest.shift() } : {};
  attributes.class = [...classes, attributes.class].filter(Boolean).join(" ") || null;
  return { tag, attributes, children: flattened(rest) };
}

export function visible(text) {
  return text.replace(UNSAFE, (letter) => {
    const code = letter.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

export function render(parent, ...children) {
  const focused = document.activeElement;
  updateChildren(parent, flattened(children));
  // An element loses the focus when it is moved.
  if (focused?.isConnected && document.activeElement !== focused)
    focused.focus({ preventScroll: true });
}

function flattened(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) =>
      child.tag ? child : { tag: "#text", attributes: {}, text: visible(String(child)) },
    );
}

function identity({ tag, attributes }) {
  return `${tag} ${attributes.key ?? ""}`;
}

function updateChildren(parent, children) {
  const spare = Map.groupBy(parent.childNodes, (node) => identity(described.get(node)));
  const nodes = children.map(
    (child) => spare.get(identity(child))?.shift() ?? create(parent, child.tag),
  );
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    update(node, children[index]);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}

function create(parent, tag) {
  if (tag === "#text") return document.createTextNode("");
  const isDrawn = tag === "svg" || parent.namespaceURI === SVG_SPACE;
  return isDrawn ? document.createElementNS(SVG_SPACE, tag) : document.createElement(tag);
}

function update(node, wanted) {
  const old = described.get(node);
  if (old === wanted) return;
  described.set(node, wanted);
  if (wanted.tag === "#text") {
    if (node.data !== wanted.text) node.data = wanted.text;
    return;
  }
  for (const name of Object.keys({ ...old?.attributes, ...wanted.attributes })) {
    setAttribute(node, name, wanted.attributes[name], old?.attributes[name]);
  }
  updateChildren(node, wanted.children);
}

function setAttribute(node, name, value, old) {
  if (name.startsWith("on")) node[name] = value;
  else if (name === "value") {
    if (node.value !== String(value)) node.value = value;
  } else if (value == null) node.removeAttribute(name);
  else if (value !== old && name !== "key") node.setAttribute(name, value);
}
