// Changing what a line means: its column, its assumptions and its action.

function setField(line, key, value) {
  if (value && value.length !== 0) line[key] = value;
  else delete line[key];
}

function dropUnused(state) {
  state.assumptions = state.assumptions.filter(({ name }) => state.costs.some((line) => factorsOf(line).includes(name)));
}

// A line with `same_as` has that line's figures and column. This mirrors `_linked` in scenario.py.
function followLeaders({ costs }) {
  for (const line of costs) {
    const leader = costs.find(({ id }) => id === line.same_as);
    if (!leader) continue;
    Object.assign(line, { each: leader.each, per_amount: leader.per_amount });
    setField(line, "column", leader.column);
  }
}

// With the lines that take their figures from them, and the assumptions that nothing else uses.
function removeLines({ data, state }, isGone) {
  const gone = state.costs.filter(isGone).map(({ id }) => id);
  state.costs = state.costs.filter((line) => !gone.includes(line.id) && !gone.includes(line.same_as));
  if (data.analyst) dropUnused(state);
}

// Once any line is marked as spending, an unmarked one is not. A cost on flagged cases should be.
function countAsSpending(state, line) {
  const isGain = line.each < 0 || line.per_amount < 0;
  if (line.on === "flagged" && !isGain && state.costs.some((other) => other.spend)) line.spend ??= true;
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
  // The entries and the choice are functions, since a rename elsewhere changes them.
  function select(label, what, entries, chosen, change) {
    const list = html("select", { class: what }, choices(entries(), chosen()));
    list.addEventListener("change", () => {
      change(list.value);
      panel.rebuild(line.id, here(what));
    });
    panel.nameLists.push(() => list.replaceChildren(...choices(entries(), chosen())));
    return html("label", {}, label, list);
  }
  function charge(on) {
    line.on = on;
    if (["fn", "tn"].includes(on)) delete line.action;
    countAsSpending(state, line);
  }
  function size(column) {
    setField(line, "column", column.slice(1));
    line.per_amount = column === "-" ? 0 : line.per_amount || signOf(panel, line);
  }
  // The amount is one measure, whether a line calls it that or names its column.
  const column = line.column === data.amount ? "" : line.column ?? "";
  const names = [...new Set([...data.columns, ...(column ? [column] : [])])].filter((name) => name !== data.amount);
  const columns = [["-", "Nothing: the same for each"], ...(data.hasAmounts ? [["+", `The amount (${data.amount})`]] : []), ...names.map((name) => [`+${name}`, name])];
  const acted = state.actions.length === 2 && !["fn", "tn"].includes(line.on);
  const spend = html("input", { type: "checkbox", checked: spending(state).includes(line), class: "spend" });
  spend.addEventListener("change", () => {
    const counting = spending(state);
    for (const other of state.costs) {
      if (counting.includes(other) || other.on === "flagged") other.spend = counting.includes(other); // so that no other line changes sides
    }
    line.spend = spend.checked;
    panel.rebuild(line.id, here("spend"));
  });
  const factors = html("div", { class: "editor" }, factorControls(data, line, panel));
  panel.nameLists.push(() => factors.replaceChildren(...factorControls(data, line, panel)));
  function unlink() {
    delete line.same_as;
    panel.rebuild(line.id);
  }
  return [
    select("Applies to", "on", () => Object.entries(panel.data.subjects[""]), () => line.on, charge),
    acted && select("For the action", "action", () => state.actions.map((name) => [name, name]), () => line.action ?? state.actions[0], (name) => (line.action = name)),
    line.same_as ? html("button", { type: "button", onclick: unlink }, "Give it a figure of its own")
      : columns.length > 1 && select("Takes its size from", "column", () => columns, () => (line.column || line.per_amount ? `+${column}` : "-"), size),
    factors,
    data.analyst && (state.limits.budget != null || state.costs.some((other) => other.spend != null)) && html("label", { class: "switch" }, spend, "Counts towards the budget"),
  ];
}

function newLine(state, fields = {}) {
  state.costs.push({ id: `line-${Math.random().toString(36).slice(2, 10)}`, name: "", on: "fp", each: 0, per_amount: 0, ...fields });
  return state.costs.at(-1);
}
