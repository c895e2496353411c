// Changing what a line means: its column, its assumptions and its action. And the second action.

function setField(line, key, value) {
  if (value && value.length !== 0) line[key] = value;
  else delete line[key];
}

function dropUnused(state) {
  state.assumptions = state.assumptions.filter(({ name }) => state.costs.some((line) => factorsOf(line).includes(name)));
}

function newAssumption(state, isRate) {
  const stem = isRate ? "A rate" : "A sum";
  let name = stem;
  for (let n = 2; state.assumptions.some((entry) => entry.name === name); n += 1) name = `${stem} ${n}`;
  state.assumptions.push({ name, value: isRate ? 0.5 : 1, is_rate: isRate });
  return name;
}

// The assumptions that multiply a line, each with a way to take it off, and a list to add another.
function factorControls(data, line, panel) {
  const { state } = panel;
  const used = ["times", "unless"].flatMap((key) => (line[key] ?? []).map((name) => {
    const text = key === "times" ? `× “${name}”` : `× (1 − “${name}”)`;
    function remove() {
      setField(line, key, line[key].filter((other) => other !== name));
      if (data.analyst) dropUnused(state);
      panel.rebuild(line.id, `[data-line="${CSS.escape(line.id)}"] .factor`);
    }
    return html("div", { class: "spread" }, html("span", {}, text), html("button", { type: "button", class: "link", "aria-label": `Take off ${text}`, onclick: remove }, "Take off"));
  }));
  const offers = state.assumptions.filter(({ name }) => !factorsOf(line).includes(name)).flatMap(({ name, value, is_rate }) => [
    [`“${name}”`, "times", () => name],
    ...(is_rate && value >= 0 && value <= 1 ? [[`1 minus “${name}”`, "unless", () => name]] : []),
  ]);
  if (data.analyst) {
    offers.push(["a new rate", "times", () => newAssumption(state, true), true], ["1 minus a new rate", "unless", () => newAssumption(state, true), true], ["a new sum", "times", () => newAssumption(state, false), true]);
  }
  function add({ target }) {
    const [, key, named, isNew] = offers[target.selectedIndex - 1];
    const name = named();
    setField(line, key, [...(line[key] ?? []), name]);
    const id = isNew ? idOf({ name, value: 0 }) : line.id;
    panel.rebuild(id, `[data-line="${CSS.escape(id)}"] ${isNew ? ".editor input" : ".factor"}`);
  }
  const list = html("select", { class: "factor", onchange: add }, choices([["", "Choose…"], ...offers.map(([text], n) => [String(n), text])], ""));
  return [...used, ...(offers.length ? [html("label", {}, "Multiply it by", list)] : [])];
}

function meaningControls(data, line, panel) {
  const { state } = panel;
  const here = (what) => `[data-line="${CSS.escape(line.id)}"] .${what}`;
  const select = (label, what, entries, chosen, change) => html("label", {}, label, html("select", {
    class: what,
    onchange({ target }) {
      change(target.value);
      panel.rebuild(line.id, here(what));
    },
  }, choices(entries, chosen)));
  function charge(on) {
    line.on = on;
    if (["fn", "tn"].includes(on)) delete line.action;
  }
  function size(column) {
    const sign = line.each < 0 || line.per_amount < 0 ? -1 : 1;
    setField(line, "column", column.slice(1));
    line.per_amount = column === "-" ? 0 : line.per_amount || sign;
  }
  const names = [...new Set([...data.columns, ...(line.column ? [line.column] : [])])];
  const columns = [["-", "Nothing: the same for each"], ...(data.hasAmounts ? [["+", "The amount"]] : []), ...names.map((name) => [`+${name}`, name])];
  const acted = state.actions.length === 2 && !["fn", "tn"].includes(line.on);
  const spend = html("input", { type: "checkbox", checked: spending(state).includes(line), class: "spend" });
  spend.addEventListener("change", () => {
    for (const other of spending(state)) other.spend = true; // those that counted unasked go on counting
    setField(line, "spend", spend.checked);
    panel.rebuild(line.id, here("spend"));
  });
  const factors = html("div", { class: "editor" }, factorControls(data, line, panel));
  panel.factorLists.push(() => factors.replaceChildren(...factorControls(data, line, panel)));
  return [
    select("Applies to", "on", Object.entries(data.subjects[""]), line.on, charge),
    acted && select("For the action", "action", state.actions.map((name) => [name, name]), line.action ?? state.actions[0], (name) => (line.action = name)),
    columns.length > 1 && select("Takes its size from", "column", columns, line.column || line.per_amount ? `+${line.column ?? ""}` : "-", size),
    factors,
    data.analyst && (state.limits.budget != null || state.costs.some((other) => other.spend)) && html("label", { class: "switch" }, spend, "Counts towards the budget"),
  ];
}

function newLine(state, fields = {}) {
  const id = `line-${Math.random().toString(36).slice(2, 10)}`;
  state.costs.push({ id, name: "", on: "fp", each: 0, per_amount: 0, ...fields });
  return id;
}

function secondAction(data, panel) {
  const { state } = panel;
  if (state.actions.length === 2) {
    function remove() {
      state.costs = state.costs.filter((line) => line.action !== state.actions[1]);
      state.costs.forEach((line) => delete line.action);
      state.actions = panel.actionsBefore ?? state.actions.slice(0, 1); // the first keeps its name
      dropUnused(state);
      panel.rebuild();
    }
    return html("button", { type: "button", onclick: remove }, `Remove “${state.actions[1]}” and its lines`);
  }
  const name = html("input", { type: "text", maxlength: data.bounds.word, placeholder: "decline", class: "stronger" });
  const problem = html("p", { class: "problem", role: "alert" });
  function add(event) {
    event.preventDefault();
    const [mild, strong] = [state.actions[0] ?? data.words.action[0], name.value.trim()];
    if (["", "none", mild.toLowerCase()].includes(strong.toLowerCase())) return setText(problem, `Give it a name other than “${mild}” or “none”.`);
    panel.actionsBefore = state.actions;
    state.actions = [mild, strong];
    // With floors and no costs, the two cuts need no lines.
    panel.rebuild(state.costs.length ? newLine(state, { action: strong }) : null);
  }
  const form = html("form", { class: "editor", hidden: true, onsubmit: add }, html("label", {}, "The stronger action", name), problem, html("button", {}, "Add it"));
  const open = html("button", { type: "button" }, "Add a stronger action");
  open.addEventListener("click", () => {
    [open.hidden, form.hidden] = [true, false];
    name.focus();
  });
  return html("div", {}, open, form);
}
