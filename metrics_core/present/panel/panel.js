// Puts the panel together. `onChange` gets {costs, assumptions, actions, limits, held, pending,
// unreadable, revision} whenever a control is released; `unreadable` says that a box holds something other than a number.
//
// update(data) takes panel_data() and, optionally:
//   revision  the controls are reset from the data only when this changes, so typing is never lost
//   given     ids of the lines and assumptions that a stakeholder may revalue but not rename or remove
//   held      ids of the given ones that they stand by. With it, each has a box to tick
//   starting  the analyst's lines, to which an unticked one goes back
//   submitted their own lines as last submitted. A line that differs is marked
//   typed     {costs, assumptions} for the controls to start from, in place of the priced ones
//   pending   a limit that was half entered when the page was last left
//   volumes   how many cases the file's dates show for each period
//   notes     [{text, pending}] under the headline; greyed while they belong to other costs

function mountPanel(root, onChange) {
  const headline = html("h2", { class: "headline" });
  const outcome = html("p", { class: "outcome" });
  const notes = html("div", { class: "notes" });
  const controls = html("div", { class: "controls" });
  const readout = html("p", { class: "readout" });
  const chart = html("div", { class: "chart" });
  const tiles = html("div", { class: "tiles" });
  const table = html("table");
  const spoken = html("p", { class: "unseen", role: "status" });
  const frame = html("div", { class: "td-panel" }, html("div", { class: "answer" }, headline, outcome, notes),
    html("div", { class: "body" }, controls, html("div", { class: "results" }, tiles, readout, chart, saveButtons(() => [chart.firstChild, chart.dataset.title]), table)), spoken);
  root.append(frame);

  const signature = (state) => JSON.stringify([
    partsOf(state).map((part) => [spelt(part), state.held?.includes(idOf(part))]),
    state.actions,
    Object.keys(panel.data.limits).map((key) => (panel.data.limitKinds[key]?.floor ? state.limits[key] || null : state.limits[key])),
  ]);
  let parts = [], queued = false, sent = null, timer, speaking;
  const panel = {
    data: null,
    state: null,
    pending: {},
    opened: new Set(), // the ids of the editors that are open
    factorLists: [],
    refreshFactors: () => panel.factorLists.forEach((refresh) => refresh()),
    redraw() {
      if (!queued) requestAnimationFrame(draw);
      queued = true;
    },
    commit(wait = 0) {
      clearTimeout(timer);
      if (wait) timer = setTimeout(send, wait);
      else send();
    },
    rebuild(opened = null, focus = opened ? `[data-line="${CSS.escape(opened)}"] .editor input` : ".add") {
      if (opened) panel.opened.add(opened);
      buildControls();
      draw();
      controls.querySelector(focus)?.focus();
      panel.commit();
    },
  };

  const sending = (state, unreadable) => signature(state) + JSON.stringify(panel.pending) + unreadable;

  function send() {
    const unreadable = Boolean(controls.querySelector(".line [aria-invalid=true]"));
    if (sending(panel.state, unreadable) === sent) return;
    sent = sending(panel.state, unreadable);
    // For a page that keeps a copy of the draft.
    const detail = partsOf(panel.state).filter((part) => isTheirs(panel, part));
    frame.dispatchEvent(new CustomEvent("own-costs", { detail, bubbles: true, composed: true }));
    onChange({ ...structuredClone({ ...panel.state, pending: panel.pending }), unreadable, revision: panel.data.revision });
  }

  // Whatever is clicked next, such as a button that submits, must find the last figure sent.
  controls.addEventListener("focusout", () => panel.state && panel.commit());

  function buildControls() {
    const { data } = panel;
    panel.factorLists = [];
    const costs = costControls(data, panel);
    const setBy = data.limitsInWords ? [html("p", { class: "quiet" }, `Limits set by the analyst: ${data.limitsInWords}.`)] : [];
    const limits = data.analyst ? limitControls(data, panel) : { parts: [], nodes: setBy };
    const ticks = data.held && data.given.length ? [html("p", { class: "quiet" }, "A figure without a tick follows the analyst's, if they change it later.")] : [];
    const more = data.analyst && [addLimitList(data, panel), data.hasScore && secondAction(data, panel)];
    parts = [...costs.parts, ...limits.parts];
    controls.replaceChildren(...costs.nodes, ...ticks, ...limits.nodes, html("div", { class: "adding" }, addLineButton(data, panel), more));
  }

  function draw() {
    queued = false;
    const { data, state } = panel;
    const settled = signature(state) === signature(data);
    const result = solve(data, state, settled);
    if (frame.dataset.settled !== String(settled)) frame.dataset.settled = settled;
    setText(headline, result.headline);
    setText(outcome, [result.outcome, ruleSentence(data, result, settled)].join(" ").trim());
    notes.classList.toggle("stale", !settled);
    parts.forEach((part) => part.show(result));
    // A screen reader hears the answer once it has stopped moving, and never finds an old one.
    clearTimeout(speaking);
    if (spoken.textContent !== result.headline) setText(spoken, "");
    speaking = setTimeout(() => setText(spoken, result.headline), 600);
    drawChart(chart, Math.max(280, width || chart.clientWidth), readout, data, result);
    patch(tiles, outcomeTiles(data, result));
    patch(table, comparison(data, result));
  }

  let width = 0;
  new ResizeObserver(() => {
    if (panel.data && chart.clientWidth !== width) panel.redraw();
    width = chart.clientWidth;
  }).observe(chart);

  return {
    get state() {
      return structuredClone(panel.state);
    },
    update(given) {
      const data = prepared(given);
      const reworded = panel.data && JSON.stringify(panel.data.actions) !== JSON.stringify(data.actions);
      if (!panel.data) panel.pending = given.pending ?? {};
      const reset = !panel.data || data.revision !== panel.data.revision;
      panel.data = data;
      frame.style.setProperty("--main", data.colour);
      frame.style.setProperty("--best", data.outcomes.tp.colour);
      if (reset) {
        panel.state = structuredClone({ costs: data.costs, assumptions: data.assumptions, actions: data.actions, limits: data.limits, held: data.held, ...data.typed });
        sent = sending(data.typed ? panel.state : data, false);
        buildControls();
      } else if (reworded) controls.querySelector(".add-limit")?.replaceWith(addLimitList(data, panel) || "");
      notes.replaceChildren(...(data.notes ?? []).map((note) => html("p", { class: note.pending ? "stale" : null }, note.text)));
      draw();
    },
  };
}
