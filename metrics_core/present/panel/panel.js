// Puts the panel together: one editor over one state, {costs, assumptions, actions, limits, terms, held}.
// `onChange` gets that state, with `revision` and `unreadable`, whenever a control is released.
// `unreadable` says that a box holds something that could not be used.
//
// update(data) takes panel_data() and, optionally:
//   revision  the controls are reset from the data only when this changes, so typing is never lost
//   slot      a name under which the tab keeps the undo history and what is half entered
//   given     ids of the lines and assumptions that a stakeholder may revalue but not rename or remove
//   held      ids of the given ones that they stand by. With it, each has a box to tick
//   starting  the analyst's lines, to which an unticked one goes back
//   submitted their own lines as last submitted. A line that differs is marked
//   typed     {costs, assumptions} for the controls to start from, in place of the priced ones
//   volumes   how many cases the file's dates show for each period
//   source    what a saved picture of the chart says that it is from
//   onlyStart show the first questions and nothing else
//   brief     keep the chart and the thresholds folded away
//   defers    send a change only after a pause, or once the person turns to something else. The
//             script's own answer stands meanwhile, so a release costs the server nothing
//   notes     [{text, pending}] under the headline; greyed while they belong to other costs.
//             For the analyst, all but the first are folded

const DEFERRAL = 5000;

function mountPanel(root, onChange) {
  const headline = html("h2", { class: "headline" });
  const outcome = html("p", { class: "outcome" });
  const notes = html("div", { class: "notes" });
  const tools = html("div", { class: "tools" });
  const controls = html("div", { class: "controls" });
  const readout = html("p", { class: "readout" });
  const chart = html("div", { class: "chart" });
  const tiles = html("div", { class: "tiles" });
  const [table, otherRules] = [html("table"), html("table")];
  const spoken = html("p", { class: "unseen", role: "status" });
  const answer = html("div", { class: "answer" }, headline, outcome, notes);
  const ruleLine = html("p", { class: "rule" });
  const evidence = html("div", {}, readout, chart, saveButtons(() => [chart.firstChild, chart.dataset.title]), table,
    html("details", {}, html("summary", {}, "Other rules"), otherRules));
  const results = html("div", { class: "results" }, tiles, evidence);
  const frame = html("div", { class: "td-panel" }, answer, html("div", { class: "body" }, html("div", {}, tools, controls), results), spoken);
  root.append(frame);

  const signature = (state) => JSON.stringify([
    partsOf(state).map((part) => [spelt(part), state.held?.includes(idOf(part))]),
    state.actions,
    state.terms,
    Object.keys(panel.data.limits).map((key) => (panel.data.limitKinds[key]?.floor ? state.limits[key] || null : state.limits[key])),
  ]);
  let parts = [], queued = false, sent = null, timer, speaking, building = false;
  let released = null, deferred = null, deferring, isKnownToDiffer = false;
  const panel = {
    data: null,
    state: null,
    history: null,
    opened: new Set(), // the ids of the editors and folds that are open
    nameLists: [],
    // Building the controls again after a rename would take away whatever was just clicked.
    refreshNames() {
      panel.nameLists.forEach((refresh) => refresh());
      panel.redraw();
    },
    redraw() {
      if (!queued) requestAnimationFrame(draw);
      queued = true;
    },
    commit(wait = 0) {
      clearTimeout(timer);
      if (wait) {
        remember(); // so that a reload during the wait loses nothing
        timer = setTimeout(send, wait);
      } else send();
    },
    // Sends the state with something for Python to do to it.
    request(wanted) {
      clearTimeout(timer);
      send(wanted);
    },
    rebuild(opened = null, focus = opened ? `[data-line="${CSS.escape(opened)}"] .editor input` : ".add") {
      if (opened) panel.opened.add(opened);
      buildControls();
      draw();
      panel.history.note(panel.state);
      controls.querySelector(focus)?.focus();
      panel.commit();
    },
    fold(id, summary, content, isOpen = panel.opened.has(id)) {
      const fold = html("details", { open: isOpen }, html("summary", {}, summary), content);
      fold.addEventListener("toggle", () => panel.opened[fold.open ? "add" : "delete"](id));
      return fold;
    },
  };
  const visit = guardEdits(frame, () => panel.state && !building && panel.commit());

  function remember() {
    followLeaders(panel.state);
    panel.history.note(panel.state, visit());
  }

  function send(wanted = null) {
    remember();
    const unreadable = Boolean(controls.querySelector(":is(.line:not(.new-action), .limit, .basis) [aria-invalid=true]"));
    if (signature(panel.state) + unreadable === sent && !wanted) return;
    const isStillReadable = !unreadable && sent?.endsWith("false");
    sent = signature(panel.state) + unreadable;
    released = signature(panel.state);
    // For a page that keeps a copy of the draft.
    const detail = partsOf(panel.state).filter((part) => isTheirs(panel, part));
    frame.dispatchEvent(new CustomEvent("own-costs", { detail, bubbles: true, composed: true }));
    deferred = { ...structuredClone(panel.state), ...wanted, unreadable, revision: panel.data.revision };
    clearTimeout(deferring);
    // The first change goes at once, so that the page can say that it is not submitted.
    if (panel.data.defers && isKnownToDiffer && isStillReadable) deferring = setTimeout(flush, DEFERRAL);
    else flush();
    isKnownToDiffer = true;
    panel.redraw();
  }

  function flush() {
    if (deferred) onChange(deferred);
    deferred = null;
  }

  // Whatever else is touched, such as a button that submits, must find the last figure sent.
  function flushOnLeaving(event) {
    if (!frame.isConnected || !panel.state || event.composedPath().includes(frame)) return;
    panel.commit();
    flush();
  }
  for (const kind of ["pointerdown", "focusin", "click", "desk-news"]) addEventListener(kind, flushOnLeaving, true);

  function restore(state) {
    panel.state = state;
    delete panel.history.draft.period;
    buildControls();
    draw();
    panel.commit();
  }

  const isStarting = ({ data, state }) => data.analyst && !state.costs.length && Object.keys(data.limitKinds).every((key) => state.limits[key] == null);

  function analystControls(costs) {
    const { data, state } = panel;
    const adding = html("div", { class: "adding" }, addLineButton(data, panel), addLimitList(data, panel));
    if (isStarting(panel)) return data.onlyStart ? [startForm(panel)] : [startForm(panel), adding];
    const limits = limitControls(data, panel);
    parts.push(...limits.parts);
    const controls = [...costs.nodes, ...limits.nodes, basisControls(panel), adding];
    if (data.automates) return controls; // its one action is to refer
    if (data.hasScore && state.actions.length < 2) adding.append(addActionForm(panel));
    return [...controls, actionControls(panel)];
  }

  function stakeholderControls(costs) {
    const { data } = panel;
    const remarks = [
      data.held && data.given.length > 0 && "A figure without a tick follows the analyst's, if they change it later.",
      data.limitsInWords && `Limits set by the analyst: ${data.limitsInWords}.`,
    ];
    const task = data.brief && costs.nodes.length ? [html("p", { class: "task" }, "Change any cost that you know better.")] : [];
    return [...task, ...costs.nodes, ...remarks.filter(Boolean).map((text) => html("p", { class: "quiet" }, text)), html("div", { class: "adding" }, addLineButton(data, panel))];
  }

  function buildControls() {
    const { data } = panel;
    followLeaders(panel.state);
    panel.nameLists = [];
    const costs = costControls(data, panel);
    parts = [...costs.parts];
    building = true; // a box that is removed while it has focus reports that it was left
    controls.replaceChildren(...(data.analyst ? analystControls(costs) : stakeholderControls(costs)));
    building = false;
    const starting = isStarting(panel);
    frame.classList.toggle("starting", starting);
    answer.hidden = results.hidden = starting;
    tools.hidden = Boolean(data.onlyStart);
    if (!data.analyst) controls.after(tools); // the figures come first
    tools.querySelector(".again")?.toggleAttribute("hidden", starting);
  }

  function draw() {
    queued = false;
    const { data, state } = panel;
    followLeaders(state);
    const settled = signature(state) === signature(data);
    const result = solve(data, state, settled);
    const isAnswered = settled || (Boolean(data.defers) && signature(state) === released);
    if (frame.dataset.settled !== String(isAnswered)) frame.dataset.settled = isAnswered;
    setText(headline, result.headline);
    // The analyst's tiles give the outcome in figures.
    const rule = ruleSentence(data, result, settled);
    setText(outcome, [!data.analyst && result.outcome, jobSentence(data, result), !data.brief && rule].filter(Boolean).join(" "));
    setText(ruleLine, rule);
    notes.classList.toggle("stale", !settled);
    parts.forEach((part) => part.show(result));
    // A screen reader hears the answer once it has stopped moving, and never finds an old one.
    clearTimeout(speaking);
    if (spoken.textContent !== result.headline) setText(spoken, "");
    speaking = setTimeout(() => setText(spoken, result.headline), 600);
    drawChart(chart, Math.max(280, width || chart.clientWidth), readout, data, result);
    patch(tiles, outcomeTiles(data, result));
    const [main, others] = comparison(data, result);
    patch(table, main);
    patch(otherRules, others);
  }

  let width = 0;
  const sizes = new ResizeObserver(() => {
    if (panel.data && chart.clientWidth !== width) panel.redraw();
    width = chart.clientWidth;
    frame.style.setProperty("--answer-height", `${answer.offsetHeight}px`);
  });
  for (const node of [chart, answer]) sizes.observe(node);

  function reset(data) {
    const isFirst = !panel.history;
    if (isFirst) {
      const pooling = html("p", { class: "quiet" }, "Cases are counted in small groups, so that none can be singled out. The analyst's counts may differ a little.");
      if (data.brief) results.append(panel.fold("evidence", "The chart and the thresholds", [ruleLine, evidence, pooling]));
      panel.history = editHistory(data.slot, restore);
      tools.append(...panel.history.buttons, data.analyst ? filled(startAgainButton(panel), { class: "again" }, []) : "");
    }
    const { costs, assumptions, actions, limits, terms, held } = data;
    panel.state = structuredClone({ costs, assumptions, actions, limits, terms, held, ...data.typed });
    // A stakeholder's earlier states hold the analyst's figures as they were then.
    if (!data.analyst) panel.history.clear();
    sent = signature(data.typed ? panel.state : data) + false;
    [deferred, isKnownToDiffer] = [null, false];
    // What was typed while the connection was down is sent now.
    if (isFirst) panel.state = panel.history.unsent(panel.state, signature) ?? panel.state;
    panel.history.adopt(panel.state, signature);
    buildControls();
    if (isFirst) panel.commit(1);
  }

  return {
    get state() {
      return structuredClone(panel.state);
    },
    update(given) {
      const data = prepared(given), before = panel.data;
      panel.data = data;
      frame.style.setProperty("--main", data.colour);
      frame.style.setProperty("--best", data.outcomes.tp.colour);
      const nouns = ({ words, actions }) => JSON.stringify([words, actions]);
      if (data.revision !== before?.revision || !before) reset(data);
      else if (isStarting(panel) && JSON.stringify(data.starts) !== JSON.stringify(before.starts)) buildControls();
      else if (nouns(before) !== nouns(data) && data.analyst) {
        controls.querySelector(".add-limit")?.replaceWith(addLimitList(data, panel) || "");
        panel.refreshNames();
      }
      if (JSON.stringify(data.submitted) !== JSON.stringify(before?.submitted)) isKnownToDiffer = false;
      if (signature(panel.state) === signature(data)) panel.history.confirm(panel.state);
      const said = (data.notes ?? []).map((note) => html("p", { class: note.pending ? "stale" : null }, note.text));
      const others = data.analyst ? said.splice(1) : [];
      if (others.length) said.push(panel.fold("notes", counted(others.length, ["more note", "more notes"]), others));
      notes.replaceChildren(...said);
      draw();
    },
  };
}
