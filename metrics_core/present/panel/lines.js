// The cost lines: each a sentence with its sliders.

const lineTitle = (data, line) => line.name || capital(data.subjects[line.on].replace(/^\S+ /, ""));

// Whether a line is one that a stakeholder added or stands by, and so does not follow the analyst.
const isTheirs = ({ data, state }, line) => !data.given?.includes(line.id) || Boolean(state.held?.includes(line.id));

function isSubmitted(panel, line) {
  const sent = panel.data.submitted.find(({ id }) => id === line.id);
  if (!sent || !isTheirs(panel, line)) return !sent && !isTheirs(panel, line);
  const fields = panel.data.given.includes(line.id) ? ["each", "per_amount"] : ["each", "per_amount", "name", "on"];
  return fields.every((field) => sent[field] === line[field]);
}

// Changing a figure ticks its box. Unticking gives the line back to the analyst.
function standBy(data, line, panel) {
  const box = html("input", { type: "checkbox", checked: isTheirs(panel, line), "aria-label": `I stand by this figure: ${lineTitle(data, line)}` });
  function hold() {
    box.checked = true;
    if (!isTheirs(panel, line)) panel.state.held.push(line.id);
  }
  box.addEventListener("change", () => {
    if (box.checked) {
      hold();
      panel.redraw();
      return panel.commit();
    }
    panel.state.held = panel.state.held.filter((id) => id !== line.id);
    Object.assign(line, data.starting.find(({ id }) => id === line.id));
    panel.rebuild(null, `[data-line="${CSS.escape(line.id)}"] [type=checkbox]`);
  });
  return { hold, node: html("label", { class: "switch" }, box, "I stand by this figure") };
}

function lineControl(data, line, panel) {
  const title = html("strong", {}, lineTitle(data, line));
  const sentence = html("p", { class: "sentence" });
  const totals = html("p", { class: "quiet" });
  const own = data.analyst || !(data.given ?? []).includes(line.id);
  const stand = !own && data.held ? standBy(data, line, panel) : null;
  const unsent = html("span", { class: "unsent" }, "Not submitted");
  let sign = line.each < 0 || line.per_amount < 0 ? -1 : 1;

  function figure(field, factor, unit, scale) {
    let ownSign = Math.sign(line[field]); // a line can hold a cost and a gain
    const label = () => `${lineTitle(data, line)}: ${field === "each" ? "for each case" : "percent of the amount"}`;
    const control = numberControl({
      label: label(),
      unit,
      scale,
      value: Number((Math.abs(line[field]) * factor).toPrecision(15)),
      most: data.bounds.value,
      move(value) {
        line[field] = Number((((ownSign || sign) * value) / factor).toPrecision(15));
        stand?.hold();
        panel.redraw();
      },
      commit: panel.commit,
    });
    return { control, relabel: () => labelled(control, label()), follow: () => (ownSign = 0) };
  }

  const typical = Math.max(...panel.state.costs.map((other) => Math.abs(other.each))) || 10;
  const each = figure("each", 1, data.unit || "each", ratioScale(Math.abs(line.each) || typical));
  const top = Math.max(200, twoFigures(Math.abs(line.per_amount) * 200));
  const share = figure("per_amount", 100, "% of amount", line.per_amount && Math.abs(line.per_amount) < 0.1 ? ratioScale(Math.abs(line.per_amount) * 100) : linearScale(top));
  const hasAmounts = data.rows[0].length > 3;

  const edit = (change) => (event) => {
    change(event.target.value);
    stand?.hold();
    [each, share].forEach((part) => part.relabel());
    toggle.setAttribute("aria-label", `Edit ${lineTitle(data, line)}`);
    panel.redraw();
    panel.commit();
  };
  const setSign = (value) => {
    sign = Number(value);
    for (const field of ["each", "per_amount"]) line[field] = sign * Math.abs(line[field]) + 0;
    [each, share].forEach((part) => part.follow());
  };
  const remove = () => {
    panel.state.costs.splice(panel.state.costs.indexOf(line), 1);
    panel.rebuild();
  };
  const spare = hasAmounts && !line.per_amount && line.on !== "fn";
  const editor = html("div", { class: "editor", hidden: panel.opened !== line.id },
    own && html("label", {}, "Name", html("input", { type: "text", value: line.name, maxlength: data.bounds.name, onchange: edit((value) => (line.name = value.trim())) })),
    own && html("label", {}, "Applies to", html("select", { onchange: edit((value) => (line.on = value)) }, choices(Object.entries(data.subjects), line.on))),
    html("label", {}, "It is a", html("select", { onchange: edit(setSign) }, choices([[1, "cost"], [-1, "gain"]], sign))),
    spare && share.control,
    own && html("button", { type: "button", onclick: remove }, "Remove this line"));
  const toggle = html("button", { type: "button", class: "link", "aria-expanded": String(!editor.hidden), "aria-label": `Edit ${lineTitle(data, line)}` }, "Edit");
  toggle.addEventListener("click", () => {
    editor.hidden = !editor.hidden;
    toggle.setAttribute("aria-expanded", String(!editor.hidden));
  });

  return {
    node: html("div", { class: "line", "data-line": line.id }, html("div", { class: "spread" }, title, data.submitted && unsent, toggle), sentence, hasAmounts && !spare && share.control, each.control, totals, stand?.node, editor),
    show({ today, best }) {
      setText(title, lineTitle(data, line));
      setText(sentence, lineSentence(data, line));
      if (data.submitted) unsent.classList.toggle("shown", !isSubmitted(panel, line));
      const named = [[today, "today"], [best, "as recommended"]].filter(([index]) => index !== null);
      const sums = named.map(([index, name]) => `${money(costAt(panel.data, [line], index), data.unit)} ${name}`);
      setText(totals, sums.length ? `This line comes to ${sums.join(", ")}` : "");
    },
  };
}

function addLineButton(data, panel) {
  function add() {
    const id = `line-${Math.random().toString(36).slice(2, 10)}`;
    panel.state.costs.push({ id, name: "", on: "fp", each: 0, per_amount: 0 });
    panel.rebuild(id);
  }
  const most = data.analyst ? data.bounds.lines : (data.given ?? []).length + data.bounds.own;
  const text = data.analyst ? "Add a cost or a gain" : "Add a cost that your department bears";
  return html("button", { type: "button", class: "add", onclick: add, disabled: panel.state.costs.length >= most }, text);
}
