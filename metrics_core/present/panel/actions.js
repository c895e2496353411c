// The actions: their names and order, and adding or removing a second.

/* global html, setText, choices, numberBox, nameBox, labelledRow, newLine, removeLines, countAsSpending */
/* exported actionControls, addActionForm */

/**
 * @param {string} name
 * @param {string | undefined} other the other action's name
 */
function actionFault(name, other) {
  if (!name) return "It needs a name.";
  const taken = ["none", other?.toLowerCase()].includes(name.toLowerCase());
  return taken ? `Give it a name other than “${name}”.` : "";
}

/**
 * Makes each line say which action it is for, so that the order of the actions can change.
 * @param {any} state
 * @param {string} first
 */
function nameActions(state, first) {
  for (const line of state.costs) {
    if (!["fn", "tn"].includes(line.on)) line.action ??= first;
  }
}

/**
 * @param {any} state
 * @param {number} position
 * @param {string} name
 */
function renameAction(state, position, name) {
  for (const line of state.costs) {
    if (line.action && line.action === state.actions[position]) line.action = name;
  }
  if (state.actions.length) state.actions[position] = name;
  if (position === 0) state.terms.words.action = name;
}

/**
 * @param {any} panel
 * @param {number} position
 */
function removeAction(panel, position) {
  const { state } = panel;
  const [gone] = state.actions.slice(position);
  const kept = state.actions[1 - position];
  nameActions(state, state.actions[0]);
  removeLines(panel, (line) => line.action === gone);
  for (const line of state.costs) delete line.action;
  state.actions = [];
  if (kept !== state.terms.words.action.split("/")[0]) state.terms.words.action = kept;
  panel.rebuild();
}

/** @param {any} panel */
function actionControls(panel) {
  const { data, state } = panel;
  const hasTwo = state.actions.length === 2;
  /** @type {string[]} */
  const names = hasTwo ? state.actions : [state.actions[0] ?? state.terms.words.action];
  const rows = names.flatMap((name, position) => {
    const field = nameBox({
      value: name,
      longest: data.bounds.word,
      fault: (typed) => actionFault(typed, hasTwo ? state.actions[1 - position] : undefined),
      move(typed) {
        renameAction(state, position, typed);
        panel.refreshNames();
      },
      commit: panel.commit,
    });
    if (!hasTwo) return [labelledRow("The action is called", field)];
    const which = ["milder", "stronger"][position];
    const remove = html("button", { type: "button", class: "link", onclick: () => removeAction(panel, position) }, `Remove the ${which} action and its lines`);
    return [labelledRow(`The ${which} action`, field), remove];
  });
  function swap() {
    nameActions(state, state.actions[0]);
    state.actions.reverse();
    panel.rebuild(null, ".swap");
  }
  if (!hasTwo) return panel.fold("actions", "Rename the action", html("div", { class: "editor" }, rows));
  return panel.fold("actions", "The two actions", html("div", { class: "editor" }, rows, html("button", { type: "button", class: "swap", onclick: swap }, "Swap their order")));
}

/**
 * The lines for a new action, from the answers to its questions.
 * @param {any} panel
 * @param {string} action
 * @param {{each?: number, loss?: number | string, share?: number | string}} answers
 */
function addActionLines(panel, action, { each, loss, share }) {
  const { data, state } = panel;
  if (each) countAsSpending(state, newLine(state, { on: "flagged", action, each }));
  if (!loss) return;
  const part = typeof share === "number" ? share / 100 : 1;
  const line = newLine(state, { action, ...(typeof share === "string" && { times: [share] }) });
  if (typeof loss === "number") line.each = Number((loss * part).toPrecision(15));
  else Object.assign(line, { per_amount: Number(part.toPrecision(15)) }, loss !== data.amount && { column: loss });
}

/**
 * An action that costs nothing would be recommended for nearly every case, so its costs come first.
 * @param {any} panel
 */
function addActionForm(panel) {
  const { data, state, history } = panel;
  const present = () => state.actions[0] ?? state.terms.words.action.split("/")[0];
  const draft = history.draft.action;
  /** @param {object | undefined} next */
  function turnTo(next) {
    history.draft.action = next;
    panel.rebuild(null, next ? ".new-action input" : ".add");
  }
  if (!draft) return html("button", { type: "button", onclick: () => turnTo({}) }, "Add a second action");

  /** @type {Record<string, any>} */
  const answers = {};
  /**
   * @param {string} key
   * @param {string} label
   * @param {{names?: string[], unit?: string, most?: number}} options
   */
  function question(key, label, options) {
    function commit() {
      draft[key] = field.box.value;
      history.save();
    }
    const field = numberBox({ value: null, optional: true, unit: data.unit, most: data.bounds.value, move: (value) => (answers[key] = value), commit, ...options });
    field.enter(draft[key] ?? "");
    return labelledRow(label, field, options.names);
  }
  const name = nameBox({ value: draft.name ?? "", longest: data.bounds.word, move: (typed) => (draft.name = typed), commit: history.save });
  name.box.placeholder = "such as decline";
  const strength = html("select", {}, choices([["stronger", `stronger than “${present()}”`], ["milder", `milder than “${present()}”`]], draft.strength));
  strength.addEventListener("change", () => {
    draft.strength = strength.value;
    history.save();
  });
  const rates = state.assumptions.filter((/** @type {any} */ entry) => entry.is_rate).map((/** @type {any} */ entry) => entry.name);
  // With floors and no costs, the two cuts need no lines.
  const costs = !state.costs.length ? [] : [
    question("each", "What does each one cost?", {}),
    question("loss", `What is at stake if it hits a ${data.words.negative[0]}?`, { names: data.columns }),
    question("share", "What share of that is lost? (%, or all if empty)", { names: rates, unit: "%", most: 100 }),
  ];
  const problem = html("p", { class: "problem", role: "alert" });

  function add() {
    const isFree = costs.length > 0 && !answers.each && !(answers.loss && answers.share !== 0);
    const unread = form.querySelector("[aria-invalid=true]") && "Correct the answer that is marked.";
    setText(problem, actionFault(draft.name ?? "", present()) || unread || (isFree ? "Say what it costs, or it would be recommended for nearly every case." : ""));
    if (problem.textContent) return;
    const first = present();
    nameActions(state, first);
    state.actions = strength.value === "milder" ? [draft.name, first] : [first, draft.name];
    addActionLines(panel, draft.name, answers);
    turnTo(undefined);
  }
  const buttons = html("div", { class: "adding" }, html("button", { type: "button", onclick: add }, "Add it"), html("button", { type: "button", class: "link", onclick: () => turnTo(undefined) }, "Cancel"));
  const form = html("div", { class: "line editor new-action" }, labelledRow("The second action", name), html("label", {}, "It is", strength), costs, problem, buttons);
  return form;
}
