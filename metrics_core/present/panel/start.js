// The first questions. Python turns their answers into lines and limits (scenario/starting.py).

/* global html, setText, numberBox, labelledRow, currencyBox */
/* exported startForm, startAgainButton */

/**
 * @typedef {{key: string, question: string, kind: string, usual: string, needed: boolean}} Ask
 * @typedef {{key: string, title: string, asks: Ask[], isPriced: boolean, today: string}} Start
 */

/**
 * One question, with its text kept in `typed` and its value in `answers`.
 * @param {Ask} ask
 * @param {any} panel
 * @param {Record<string, any>} typed
 * @param {Record<string, any>} answers
 */
function askControl(ask, panel, typed, answers) {
  const { data, history } = panel;
  if (ask.kind === "tick") {
    const tick = html("input", { type: "checkbox", checked: (answers[ask.key] = Boolean(typed[ask.key])) });
    tick.addEventListener("change", () => {
      answers[ask.key] = typed[ask.key] = tick.checked;
      history.save();
    });
    return { box: tick, node: html("label", { class: "switch" }, tick, ask.question) };
  }
  const isRate = ask.kind === "rate";
  const names = ask.kind === "size" ? data.columns : [];
  const field = numberBox({
    value: null,
    optional: true,
    names,
    unit: isRate ? "%" : data.unit,
    most: isRate ? 100 : data.bounds.value,
    move(value) {
      answers[ask.key] = isRate && value !== null ? Number((value / 100).toPrecision(12)) : value;
    },
    commit() {
      typed[ask.key] = field.box.value;
      history.save();
    },
  });
  field.enter(typed[ask.key] ?? ask.usual);
  field.box.placeholder = [names.length > 0 && "a column or a sum", !ask.needed && "optional"].filter(Boolean).join(", ");
  return { box: field.box, node: labelledRow(isRate ? `${ask.question} (%)` : ask.question, field, names) };
}

/** @param {any} panel */
function startForm(panel) {
  const { data, history } = panel;
  const draft = (history.draft.start ??= { job: data.starts.length === 1 ? data.starts[0].key : "", typed: {} });
  const questions = html("div", { class: "questions" });
  const problem = html("p", { class: "problem", role: "alert" });
  const go = html("button", { type: "button", class: "primary" });

  /** @param {Start} start */
  function show(start) {
    /** @type {Record<string, any>} */
    const answers = {};
    const typed = (draft.typed[start.key] ??= {});
    const asked = start.asks.map((ask) => ({ ask, ...askControl(ask, panel, typed, answers) }));
    questions.replaceChildren(...asked.map(({ node }) => node), ...(start.isPriced ? [currencyBox(panel)] : []));
    setText(go, start.isPriced ? "Find the cheapest threshold" : "Find the threshold");
    setText(problem, "");
    go.onclick = () => {
      const wrong = asked.find(({ box }) => box.getAttribute("aria-invalid") === "true");
      const open = wrong ?? asked.find(({ ask }) => ask.needed && (answers[ask.key] ?? null) === null);
      setText(problem, open ? `This still needs an answer, even a rough one: ${open.ask.question}` : "");
      if (open) open.box.focus();
      else panel.request({ start: { job: start.key, answers } });
    };
  }

  const jobs = data.starts.map((/** @type {Start} */ start) => {
    function choose() {
      draft.job = start.key;
      history.save();
      show(start);
    }
    if (start.key === draft.job) show(start);
    return html("label", { class: "switch" }, html("input", { type: "radio", name: "job", checked: start.key === draft.job, onchange: choose }), start.title);
  });
  return html("section", { class: "start" },
    html("h2", {}, jobs.length > 1 ? "What does each mistake cost?" : "Say what things cost, or how accurate the answers must be"),
    html("p", { class: "quiet" }, "Rough figures will do. You can refine them afterwards."),
    jobs.length > 1 && html("fieldset", { class: "jobs" }, html("legend", {}, "What is the model for?"), jobs),
    questions, html("div", {}, go), problem);
}

/**
 * Back to the questions. The unit, the volume and a threshold belong to the file, and stay.
 * @param {any} panel
 */
function startAgainButton(panel) {
  function clear() {
    const { data, state } = panel;
    const last = data.starts.find((/** @type {Start} */ start) => start.key === state.terms.job);
    Object.assign(state, { costs: [], assumptions: [], actions: [] });
    Object.assign(state.limits, Object.fromEntries(Object.keys(data.limitKinds).map((key) => [key, null])), { sure: true });
    Object.assign(state.terms, { job: "", rule: "threshold", words: { ...data.plainWords, unit: state.terms.words.unit } });
    if (last?.today === state.terms.today) state.terms.today = "";
    panel.rebuild(null, data.starts.length > 1 ? ".start input:checked" : ".start input");
  }
  return html("button", { type: "button", onclick: clear }, "Start again");
}
