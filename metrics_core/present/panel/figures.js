// What lines and assumptions share: whose figure it is, and the slider of an assumption.

// Whether a part is one that a stakeholder added or stands by, and so does not follow the analyst.
const isTheirs = ({ data, state }, part) => !data.given?.includes(idOf(part)) || Boolean(state.held?.includes(idOf(part)));
const partsOf = (state) => [...state.costs, ...state.assumptions];

// Everything that tells two versions of a part apart, whichever fields were left at their defaults.
const spelt = (part) => JSON.stringify(isAssumption(part)
  ? [part.name, part.value]
  : [part.id, part.name, part.on, part.each, part.per_amount, part.column || "", part.times ?? [], part.unless ?? [], part.spend ?? null, part.action || "", part.same_as || ""]);

function isSubmitted(panel, part) {
  const sent = panel.data.submitted.find((other) => idOf(other) === idOf(part));
  if (!sent || !isTheirs(panel, part)) return !sent && !isTheirs(panel, part);
  return spelt(panel.data.given.includes(idOf(part)) ? { ...sent, name: part.name } : sent) === spelt(part);
}

// Changing a figure ticks its box. Unticking gives the figure back to the analyst.
function standBy(data, part, panel) {
  const id = idOf(part);
  if (data.analyst || !data.held || !data.given.includes(id)) return null;
  const box = html("input", { type: "checkbox", checked: isTheirs(panel, part), "aria-label": `I stand by this figure: ${lineTitle(data, part)}` });
  function hold() {
    box.checked = true;
    if (!isTheirs(panel, part)) panel.state.held.push(id);
  }
  box.addEventListener("change", () => {
    if (box.checked) {
      hold();
      panel.redraw();
      return panel.commit();
    }
    panel.state.held = panel.state.held.filter((other) => other !== id);
    for (const key of Object.keys(part)) delete part[key];
    Object.assign(part, structuredClone(data.starting.find((other) => idOf(other) === id)));
    panel.rebuild(null, `[data-line="${CSS.escape(id)}"] [type=checkbox]`);
  });
  return { hold, node: html("label", { class: "switch" }, box, "I stand by this figure") };
}

// A button that shows and hides an editor, which stays as it is when the controls are built again.
function editToggle(panel, id, title, editor) {
  editor.hidden = !panel.opened.has(id);
  const toggle = html("button", { type: "button", class: "link", "aria-expanded": String(!editor.hidden), "aria-label": `Edit ${title}` }, "Edit");
  toggle.addEventListener("click", () => {
    editor.hidden = !editor.hidden;
    panel.opened[editor.hidden ? "delete" : "add"](id);
    toggle.setAttribute("aria-expanded", String(!editor.hidden));
  });
  return toggle;
}

function rename(state, entry, name) {
  for (const line of state.costs) {
    for (const key of ["times", "unless"]) if (line[key]) line[key] = line[key].map((other) => (other === entry.name ? name : other));
  }
  entry.name = name;
}

function assumptionControl(data, entry, panel) {
  const { state } = panel;
  const stand = standBy(data, entry, panel);
  const sentence = html("p", { class: "sentence" });
  const unsent = html("span", { class: "unsent" }, "Not submitted");
  const users = state.costs.filter((line) => factorsOf(line).includes(entry.name));
  const factor = entry.is_rate ? 100 : 1, sign = Math.sign(entry.value) || 1, size = Math.abs(entry.value) * factor;
  const capped = entry.is_rate || users.some((line) => line.unless?.includes(entry.name));
  const control = numberControl({
    label: entry.name,
    unit: entry.is_rate ? "%" : data.unit,
    value: Number(size.toPrecision(15)),
    scale: capped ? linearScale(factor) : ratioScale(size || 10),
    most: capped ? factor : data.bounds.value,
    move(value) {
      entry.value = Number(((sign * value) / factor).toPrecision(15));
      stand?.hold();
      panel.redraw();
    },
    commit: panel.commit,
  });
  function fault(name) {
    if (state.assumptions.some((other) => other !== entry && other.name === name)) return "Another assumption has that name.";
    return name ? "" : "It needs a name.";
  }
  function renamed(name) {
    const wasOpen = panel.opened.delete(idOf(entry));
    rename(state, entry, name);
    if (wasOpen) panel.opened.add(idOf(entry));
    labelled(control, name);
    panel.refreshNames();
  }
  const editor = html("div", { class: "editor" }, labelledRow("Name", nameBox({ value: entry.name, longest: data.bounds.name, fault, move: renamed, commit: panel.commit })));
  const title = html("strong");
  return {
    node: html("div", { class: "line", "data-line": idOf(entry) },
      html("div", { class: "spread" }, title, data.submitted && unsent, data.analyst && editToggle(panel, idOf(entry), entry.name, editor)),
      control, sentence, stand?.node, data.analyst && editor),
    show() {
      setText(title, entry.name);
      sentence.className = "quiet";
      control.setUnit(entry.is_rate ? "%" : panel.data.unit);
      setText(sentence, `Used in ${users.map((line) => lineTitle(panel.data, line)).join("; ") || "no line"}`);
      if (data.submitted) unsent.classList.toggle("shown", !isSubmitted(panel, entry));
    },
  };
}
