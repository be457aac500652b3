// Builds elements. A string among the children becomes a text node, never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat());
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Calls `action` on a click, and on Enter for those who use a keyboard.
function activated(action) {
  const onkeydown = (event) => event.key === "Enter" && action(event);
  return { tabindex: 0, onclick: action, onkeydown };
}

const figure = (number) => number.toLocaleString("en-US");
const JOINERS = { serial: "→", parallel: "+" };
