// Building elements. Strings always become text nodes, so no name can turn into markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Gives `node` these children, keeping the nodes that it has where it can. The browser then
// restyles and repaints only what changed, which is what holds a drag at full speed.
function patch(node, children) {
  children.forEach((next, position) => {
    const present = node.childNodes[position];
    if (!present) node.append(next);
    else if (present.nodeName !== next.nodeName) present.replaceWith(next);
    else if (next.nodeType === Node.TEXT_NODE) setText(present, next.data);
    else if (!present.isEqualNode(next)) {
      for (const name of present.getAttributeNames()) if (!next.hasAttribute(name)) present.removeAttribute(name);
      for (const { name, value } of next.attributes) if (present.getAttribute(name) !== value) present.setAttribute(name, value);
      patch(present, [...next.childNodes]);
    }
  });
  while (node.childNodes.length > children.length) node.lastChild.remove();
}

const choices = (entries, chosen) =>
  entries.map(([value, text]) => html("option", { value, selected: value === chosen }, text));

// A slider's positions run from 0 to 200.
const linearScale = (top) => ({ value: (position) => (position * top) / 200, position: (value) => (value * 200) / top, top });

// Thirty times either way from the starting value, and zero at the far left.
const ratioScale = (centre) => ({
  value: (position) => (position ? twoFigures(centre * 30 ** (position / 100 - 1)) : 0),
  position: (value) => (value ? 100 * (1 + Math.log(value / centre) / Math.log(30)) : 0),
});

// A slider and a box for one number. `move` is called on every change and `commit` on release,
// with the milliseconds that it may wait for more.
function numberControl({ label, unit, value, scale, most, move, commit, noMinus = "Type it without a minus. A gain is set under Edit." }) {
  const slider = html("input", { type: "range", min: 0, max: 200, step: 1 });
  const shownUnit = html("span", { class: "unit" }, unit);

  function place(next) {
    if (!scale.top && next && Math.abs(scale.position(next) - 100) > 100) scale = ratioScale(next);
    slider.value = Math.round(scale.position(next));
    slider.setAttribute("aria-valuetext", `${plain(next)} ${unit}`);
  }
  function typed(next) {
    place(next);
    move(next);
  }
  const field = numberBox({ value, unit, most, noMinus, move: typed, commit });

  slider.addEventListener("input", () => {
    const next = Math.min(most, scale.value(Number(slider.value)));
    slider.setAttribute("aria-valuetext", `${plain(next)} ${unit}`);
    field.set(next);
    move(next);
  });
  // Arrow keys release on every press, so a short wait makes one message of many.
  let byKey = false;
  slider.addEventListener("keydown", () => (byKey = true));
  slider.addEventListener("pointerdown", () => (byKey = false));
  slider.addEventListener("change", () => commit(byKey ? 150 : 0));
  place(value);
  const control = html("div", {}, html("div", { class: "number" }, slider, field.box, shownUnit), field.notes);
  control.setUnit = (next) => setText(shownUnit, next);
  return labelled(control, label);
}

function labelled(control, label) {
  const [slider, box] = control.querySelectorAll("input");
  if (slider.getAttribute("aria-label") === label) return control;
  slider.setAttribute("aria-label", label);
  box.setAttribute("aria-label", `${label}, as a number`);
  return control;
}
