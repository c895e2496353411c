// Puts the panel together. `onChange` gets {costs, limits, held, unreadable, revision} whenever a
// control is released; `unreadable` says that a box holds something other than a number.
//
// update(data) takes panel_data() and, optionally:
//   revision  the controls are reset from the data only when this changes, so typing is never lost
//   given     ids of the lines that a stakeholder may revalue but not rename or remove
//   held      ids of the given lines that they stand by. With it, each has a box to tick
//   starting  the analyst's lines, to which an unticked one goes back
//   submitted their own lines as last submitted. A line that differs is marked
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
    html("div", { class: "body" }, controls, html("div", { class: "results" }, tiles, readout, chart, table)), spoken);
  root.append(frame);

  const signature = ({ costs, limits, held }) => JSON.stringify([
    costs.map((line) => [line.id, line.name, line.on, line.each, line.per_amount, held?.includes(line.id)]),
    [limits.capacity, limits.min_recall || null, limits.min_precision || null, limits.volume, limits.period],
  ]);
  let lines = [], queued = false, sent = null, timer;

  const panel = {
    data: null,
    state: null,
    opened: null,
    redraw() {
      if (!queued) requestAnimationFrame(draw);
      queued = true;
    },
    commit(wait = 0) {
      clearTimeout(timer);
      if (wait) timer = setTimeout(send, wait);
      else send();
    },
    rebuild(opened = null, focus = opened ? ".editor:not([hidden]) input" : ".add") {
      panel.opened = opened;
      buildControls();
      draw();
      controls.querySelector(focus)?.focus();
      panel.commit();
    },
  };

  function send() {
    setText(spoken, headline.textContent);
    const unreadable = Boolean(controls.querySelector(".line [aria-invalid=true]"));
    if (signature(panel.state) + unreadable === sent) return;
    sent = signature(panel.state) + unreadable;
    // For a page that keeps a copy of the draft.
    const detail = panel.state.costs.filter((line) => isTheirs(panel, line));
    frame.dispatchEvent(new CustomEvent("own-costs", { detail, bubbles: true, composed: true }));
    onChange({ ...structuredClone(panel.state), unreadable, revision: panel.data.revision });
  }

  // Whatever is clicked next, such as a button that submits, must find the last figure sent.
  controls.addEventListener("focusout", () => panel.state && panel.commit());

  function buildControls() {
    const { data, state } = panel;
    lines = state.costs.map((line) => lineControl(data, line, panel));
    const limits = data.analyst ? limitControls(data, panel) : html("p", { class: "quiet" }, data.limitsInWords && `Limits set by the analyst: ${data.limitsInWords}.`);
    const ticks = data.held && data.given.length ? [html("p", { class: "quiet" }, "A figure without a tick follows the analyst's, if they change it later.")] : [];
    controls.replaceChildren(...lines.map((line) => line.node), ...ticks, addLineButton(data, panel), limits);
  }

  function draw() {
    queued = false;
    const { data, state } = panel;
    const settled = signature(state) === signature(data);
    const result = solve(data, state, settled);
    if (frame.dataset.settled !== String(settled)) frame.dataset.settled = settled;
    setText(headline, result.headline);
    setText(outcome, [result.outcome, ruleSentence(data, result)].join(" ").trim());
    notes.classList.toggle("stale", !settled);
    lines.forEach((line) => line.show(result));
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
      const data = { ...given, rows: typeof given.rows === "string" ? JSON.parse(given.rows) : given.rows };
      const reset = !panel.data || data.revision !== panel.data.revision;
      panel.data = data;
      frame.style.setProperty("--main", data.colour);
      frame.style.setProperty("--best", data.outcomes.tp.colour);
      if (reset) {
        panel.state = structuredClone({ costs: data.costs, limits: data.limits, held: data.held });
        sent = signature(data) + false;
        buildControls();
      }
      notes.replaceChildren(...(data.notes ?? []).map((note) => html("p", { class: note.pending ? "stale" : null }, note.text)));
      draw();
    },
  };
}

function ruleSentence(data, { best, kind }) {
  if (best === null || !data.hasScore || best === 0 || best === data.rows.length - 1) return "";
  return `The rule: flag a score of ${kind === "stay" ? data.today : data.rows[best][0]} or ${data.lower ? "less" : "more"}${data.scale}.`;
}

function outcomeTiles(data, { best, today }) {
  const shown = best ?? today;
  if (shown === null) return [];
  return Object.entries(data.outcomes).map(([cell, { name, colour }]) => {
    const now = today === null ? "" : shown === today ? "today" : `${count(cellsAt(data, today).cases[cell])} today`;
    const tile = html("div", { class: "tile", "data-cell": cell }, html("span", {}, name), html("b", {}, count(cellsAt(data, shown).cases[cell])), html("span", { class: "quiet" }, now));
    tile.style.borderTopColor = colour;
    return tile;
  });
}

function comparison(data, { best, today, f1, curve, priced, allowed, limited, kind }) {
  const named = [["Recommended", best], ["Today", today], [limited ? "Best F1 within the limits" : "Best F1", f1], ["Flag nothing", 0], ["Flag everything", data.rows.length - 1]];
  const heads = ["Rule", "Threshold", "Flagged", ...(priced ? ["Cost"] : [])];
  const rows = named.filter(([, index]) => index !== null).map(([name, index]) => {
    const isToday = name === "Today" || (name === "Recommended" && kind === "stay");
    const cells = [isToday ? data.today : thresholdAt(data, index), count(data.rows[index][1] + data.rows[index][2])];
    if (priced) cells.push(money(curve[index], data.unit, true));
    const note = !allowed[index] && html("span", { class: "quiet" }, " (outside the limits)");
    return html("tr", { "data-rule": name }, html("th", { scope: "row" }, name, note), cells.map((cell) => html("td", {}, cell)));
  });
  return [html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))), html("tbody", {}, rows)];
}
