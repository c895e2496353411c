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
  const box = html("input", { type: "text", inputmode: "decimal" });
  const problem = html("p", { class: "problem", role: "alert" });
  const reading = html("p", { class: "quiet reading", role: "status" });
  const sign = unit.startsWith("%") ? "%" : unit; // what may be typed after the number

  function show(next, source) {
    if (source !== slider) {
      if (!scale.top && next && Math.abs(scale.position(next) - 100) > 100) scale = ratioScale(next);
      slider.value = Math.round(scale.position(next));
    }
    if (source !== box) box.value = forBox(next);
    if (source !== slider || reading.textContent) setText(reading, source ? readAs(next, unit) : "");
    slider.setAttribute("aria-valuetext", `${plain(next)} ${unit}`);
    complain("");
  }

  function complain(text) {
    setText(problem, text);
    if (text) setText(reading, "");
    box.setAttribute("aria-invalid", String(Boolean(text)));
  }

  slider.addEventListener("input", () => {
    const position = Number(slider.value);
    const next = Math.min(most, scale.value(position));
    show(next, slider);
    move(next);
  });
  // A complaint shows while typing: one that appeared on leaving would move the button being tapped.
  box.addEventListener("input", () => {
    const next = typedNumber(box.value, sign);
    if (next > most) complain(`That is too large: the most is ${count(most)}.`);
    else if (next < 0 || /^\s*[-−]/.test(box.value)) complain(noMinus);
    else if (next === null) complain(box.value.trim() ? `That is not a number. Type one such as 3${MARK}50.` : "Type a number.");
    else {
      show(next, box);
      move(next);
    }
    commit(400);
  });
  box.addEventListener("change", () => commit());
  // Arrow keys release on every press, so a short wait makes one message of many.
  let byKey = false;
  slider.addEventListener("keydown", () => (byKey = true));
  slider.addEventListener("pointerdown", () => (byKey = false));
  slider.addEventListener("change", () => commit(byKey ? 150 : 0));
  show(value);
  const control = html("div", {}, html("div", { class: "number" }, slider, box, html("span", { class: "unit" }, unit)), problem, reading);
  return labelled(control, label);
}

function labelled(control, label) {
  const [slider, box] = control.querySelectorAll("input");
  slider.setAttribute("aria-label", label);
  box.setAttribute("aria-label", `${label}, as a number`);
  return control;
}
