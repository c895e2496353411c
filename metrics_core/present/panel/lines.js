// The cost lines: each a sentence with its sliders.

function lineControl(data, line, panel) {
  const title = html("strong", {}, lineTitle(data, line));
  const sentence = html("p", { class: "sentence" });
  const totals = html("p", { class: "quiet" });
  const own = data.analyst || !(data.given ?? []).includes(line.id);
  const combines = onlyCombines(line);
  const stand = combines ? null : standBy(data, line, panel);
  const unsent = html("span", { class: "unsent" }, "Not submitted");
  let sign = line.each < 0 || line.per_amount < 0 ? -1 : 1;

  function figure(field, factor, unit, scale) {
    let ownSign = Math.sign(line[field]); // a line can hold a cost and a gain
    const label = () => `${lineTitle(data, line)}: ${field === "each" ? "for each case" : `percent of ${line.column || "the amount"}`}`;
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
  const share = figure("per_amount", 100, `% of ${line.column ? "it" : "amount"}`, line.per_amount && Math.abs(line.per_amount) < 0.1 ? ratioScale(Math.abs(line.per_amount) * 100) : linearScale(top));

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
    if (data.analyst) dropUnused(panel.state);
    panel.rebuild();
  };
  // The figures that matter are in sight, and the others wait under Edit.
  const hasSize = data.hasAmounts || Boolean(line.column);
  const sliders = [
    [share, hasSize, !combines && Boolean(line.per_amount || line.column || line.on === "fn")],
    [each, true, !combines && Boolean(line.each || !line.column)],
  ];
  const placed = (inSight) => sliders.filter(([, exists, shown]) => exists && shown === inSight).map(([part]) => part.control);
  const editor = html("div", { class: "editor" },
    own && html("label", {}, "Name", html("input", { type: "text", value: line.name, maxlength: data.bounds.name, onchange: edit((value) => (line.name = value.trim())) })),
    html("label", {}, "It is a", html("select", { onchange: edit(setSign) }, choices([[1, "cost"], [-1, "gain"]], sign))),
    own && meaningControls(data, line, panel),
    placed(false),
    own && html("button", { type: "button", onclick: remove }, "Remove this line"));
  const toggle = editToggle(panel, line.id, lineTitle(data, line), editor);

  return {
    combines,
    node: html("div", { class: "line", "data-line": line.id }, html("div", { class: "spread" }, title, data.submitted && unsent, (own || !combines) && toggle), sentence, placed(true), totals, stand?.node, editor),
    show({ today, best }) {
      setText(title, lineTitle(data, line));
      setText(sentence, lineSentence(panel.data, line));
      if (data.submitted) unsent.classList.toggle("shown", !isSubmitted(panel, line));
      const named = [[today, "today"], [best, "as recommended"]].filter(([index]) => index !== null);
      const form = formOf(panel.data, panel.state, [line]);
      const gains = line.each <= 0 && line.per_amount <= 0 && line.each + line.per_amount < 0;
      const sums = named.map(([index, name]) => `${money((gains ? -1 : 1) * valueAt(panel.data, form, index), data.unit)} ${name}`);
      setText(totals, sums.length ? `This line ${gains ? "gains" : "comes to"} ${sums.join(", ")}` : "");
    },
  };
}

// The figures that people argue about come first, and the lines that only combine them are folded.
function costControls(data, panel) {
  const { state } = panel;
  const lines = state.costs.map((line) => lineControl(data, line, panel));
  const assumptions = state.assumptions.map((entry) => assumptionControl(data, entry, panel));
  const combining = lines.filter((line) => line.combines).map((line) => line.node);
  const isOpen = panel.opened.has("combining") || combining.some((node) => panel.opened.has(node.dataset.line));
  const fold = html("details", { open: isOpen }, html("summary", {}, `How these combine: ${counted(combining.length, ["line", "lines"])}`), html("div", { class: "controls" }, combining));
  fold.addEventListener("toggle", () => panel.opened[fold.open ? "add" : "delete"]("combining"));
  const inSight = [...lines.filter((line) => !line.combines), ...assumptions].map((part) => part.node);
  return { parts: [...lines, ...assumptions], nodes: [...inSight, ...(combining.length ? [fold] : [])] };
}

function addLineButton(data, panel) {
  const most = data.analyst ? data.bounds.lines : (data.given ?? []).length + data.bounds.own;
  const text = data.analyst ? "Add a cost or a gain" : "Add a cost that your department bears";
  const lines = data.analyst ? panel.state.costs : partsOf(panel.state);
  return html("button", { type: "button", class: "add", onclick: () => panel.rebuild(newLine(panel.state)), disabled: lines.length >= most }, text);
}
