// The cost lines: each a sentence with its sliders.

// A line at zero has no sign of its own, so the draft remembers that it is a gain.
function signOf({ history }, line) {
  if (line.each || line.per_amount) return line.each < 0 || line.per_amount < 0 ? -1 : 1;
  return history.draft.signs?.[line.id] ?? 1;
}

function rememberSign({ history }, line, sign) {
  (history.draft.signs ??= {})[line.id] = sign;
}

function lineControl(data, line, panel) {
  const title = html("strong", {}, lineTitle(data, line));
  const sentence = html("p", { class: "sentence" });
  const totals = html("p", { class: "quiet" });
  const own = data.analyst || !(data.given ?? []).includes(line.id);
  const combines = onlyCombines(line) || Boolean(line.same_as);
  const stand = combines ? null : standBy(data, line, panel);
  const unsent = html("span", { class: "unsent" }, "Not submitted");
  let sign = signOf(panel, line);
  rememberSign(panel, line, sign);

  function figure(field, factor, unit, scale) {
    let ownSign = Math.sign(line[field]); // a line can hold a cost and a gain
    const label = () => `${lineTitle(panel.data, line)}: ${field === "each" ? "for each case" : `percent of ${line.column || "the amount"}`}`;
    const control = numberControl({
      label: label(),
      unit: unit(),
      scale,
      value: Number((Math.abs(line[field]) * factor).toPrecision(15)),
      most: data.bounds.value,
      move(value) {
        line[field] = Number((((ownSign || sign) * value) / factor).toPrecision(15)) + 0;
        stand?.hold();
        panel.redraw();
      },
      commit: panel.commit,
    });
    return { control, relabel: () => labelled(control, label()).setUnit(unit()), follow: () => (ownSign = 0) };
  }
  const typical = Math.max(...panel.state.costs.map((other) => Math.abs(other.each))) || 10;
  const each = figure("each", 1, () => panel.data.unit || "each", ratioScale(Math.abs(line.each) || typical));
  const top = Math.max(200, twoFigures(Math.abs(line.per_amount) * 200));
  const share = figure("per_amount", 100, () => `% of ${line.column ? "it" : "amount"}`, line.per_amount && Math.abs(line.per_amount) < 0.1 ? ratioScale(Math.abs(line.per_amount) * 100) : linearScale(top));

  function setSign({ target }) {
    sign = Number(target.value);
    rememberSign(panel, line, sign);
    for (const field of ["each", "per_amount"]) line[field] = sign * Math.abs(line[field]) + 0;
    [each, share].forEach((part) => part.follow());
    // Spending cannot be negative.
    const mustNotSpend = sign < 0 && (line.spend || (line.on === "flagged" && panel.state.limits.budget != null));
    if (mustNotSpend) line.spend = false;
    editor.querySelectorAll(".spend").forEach((box) => (box.checked = spending(panel.state).includes(line)));
    stand?.hold();
    panel.redraw();
    panel.commit();
  }
  function remove() {
    removeLines(panel, (other) => other === line);
    panel.rebuild();
  }
  function renamed(typed) {
    line.name = typed;
    panel.redraw();
  }
  // The figures that matter are in sight, and the others wait under Edit.
  const hasSize = data.hasAmounts || Boolean(line.column);
  const sliders = line.same_as ? [] : [
    [share, hasSize, !combines && Boolean(line.per_amount || line.column || (line.on === "fn" && !line.each))],
    [each, true, !combines && Boolean(line.each || !(line.column || line.per_amount))],
  ];
  const placed = (inSight) => sliders.filter(([, exists, shown]) => exists && shown === inSight).map(([part]) => part.control);
  const editor = html("div", { class: "editor" },
    own && labelledRow("Name", nameBox({ value: line.name, longest: data.bounds.name, move: renamed, commit: panel.commit })),
    !line.same_as && html("label", {}, "It is a", html("select", { onchange: setSign }, choices([[1, "cost"], [-1, "gain"]], sign))),
    own && meaningControls(data, line, panel),
    placed(false),
    totals,
    own && html("button", { type: "button", onclick: remove }, "Remove this line"));
  const toggle = editToggle(panel, line.id, lineTitle(data, line), editor);

  return {
    combines,
    node: html("div", { class: "line", "data-line": line.id }, html("div", { class: "spread" }, title, data.submitted && unsent, (own || !combines) && toggle), sentence, placed(true), stand?.node, editor),
    show({ today, best }) {
      if (title.textContent !== lineTitle(panel.data, line)) toggle.setAttribute("aria-label", `Edit ${lineTitle(panel.data, line)}`);
      setText(title, lineTitle(panel.data, line));
      [each, share].forEach((part) => part.relabel());
      const leader = panel.state.costs.find(({ id }) => id === line.same_as);
      setText(sentence, lineSentence(panel.data, line) + (leader ? `. It follows “${lineTitle(panel.data, leader)}”.` : ""));
      if (data.submitted) unsent.classList.toggle("shown", !isSubmitted(panel, line));
      const named = [[today, panel.data.baseline.when], [best, "as recommended"]].filter(([index]) => index !== null);
      const form = formOf(panel.data, panel.state, [line]);
      const gains = line.each <= 0 && line.per_amount <= 0 && line.each + line.per_amount < 0;
      const sums = named.map(([index, name]) => `${money((gains ? -1 : 1) * valueAt(panel.data, form, index), panel.data.unit)} ${name}`);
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
  const fold = panel.fold("combining", `How these combine: ${counted(combining.length, ["line", "lines"])}`, html("div", { class: "controls" }, combining), isOpen);
  const inSight = [...lines.filter((line) => !line.combines), ...assumptions].map((part) => part.node);
  return { parts: [...lines, ...assumptions], nodes: [...inSight, ...(combining.length ? [fold] : [])] };
}

function addLineButton(data, panel) {
  const most = data.analyst ? data.bounds.lines : (data.given ?? []).length + data.bounds.own;
  const text = data.analyst ? "Add a cost or a gain" : "Add a cost that your department bears";
  const lines = data.analyst ? panel.state.costs : partsOf(panel.state);
  return html("button", { type: "button", class: "add", onclick: () => panel.rebuild(newLine(panel.state).id), disabled: lines.length >= most }, text);
}
