// What the figures are for: the period and its volume, the currency, and the real positive rate.
//
// A capacity or a budget always applies, to whatever the figures are for. A period whose volume is
// not known yet changes nothing, and waits in the draft.

/* global html, setText, choices, numberBox, nameBox, labelledRow, limitsSet */
/* exported currencyBox, basisControls */

const PERIODS = ["day", "week", "month", "quarter", "year"];
const WHOLE_FILE = "file";

/** @param {any} panel */
function currencyBox(panel) {
  const { data, state } = panel;
  const field = nameBox({
    value: state.terms.words.unit,
    longest: data.bounds.word,
    move(unit) {
      state.terms.words.unit = unit;
    },
    commit: panel.commit,
  });
  field.box.placeholder = "£, EUR, hours";
  return labelledRow("Costs are in", field);
}

/** @param {any} panel */
function periodControls(panel) {
  const { data, state: { limits }, history } = panel;
  const inUse = () => (limits.volume === null ? WHOLE_FILE : limits.period || "period");
  const periods = [...new Set([...PERIODS, inUse()])].filter((name) => name !== WHOLE_FILE);
  const period = html("select", {}, choices([[WHOLE_FILE, "this whole file"], ...periods.map((name) => [name, `each ${name}`])], history.draft.period ?? inUse()));
  const question = html("span");
  const waiting = html("p", { class: "problem", role: "status" });
  let previous = { volume: limits.volume, period: limits.period };

  const volume = numberBox({
    value: history.draft.period ? null : limits.volume,
    optional: Boolean(history.draft.period) || limits.volume === null,
    positive: true,
    least: 1e-12,
    unit: data.words.case[1],
    most: data.bounds.value,
    move(cases) {
      Object.assign(limits, cases === null ? previous : { volume: cases, period: period.value });
      history.draft.period = cases === null ? period.value : undefined;
      show();
      panel.redraw();
    },
    commit: panel.commit,
  });
  const volumeRow = labelledRow(question, volume);

  function show() {
    volumeRow.hidden = period.value === WHOLE_FILE;
    setText(question, `How many ${data.words.case[1]} does that ${period.value} have?`);
    const still = limits.volume === null ? "this whole file" : `each ${inUse()}`;
    setText(waiting, history.draft.period ? `Until you say how many, figures and limits are still for ${still}.` : "");
  }

  period.addEventListener("change", () => {
    // A month's volume must not pass for a week's.
    const known = period.value === inUse() ? limits.volume : data.volumes?.[period.value] ?? null;
    if (period.value === WHOLE_FILE) Object.assign(limits, { volume: null, period: "" });
    else if (known !== null) Object.assign(limits, { volume: known, period: period.value });
    history.draft.period = period.value === WHOLE_FILE || known !== null ? undefined : period.value;
    previous = { volume: limits.volume, period: limits.period };
    volume.set(known);
    show();
    panel.redraw();
    panel.commit();
  });
  show();
  const hasTotals = limitsSet(data, limits).some(([, kind]) => kind.unit !== "share");
  return [html("label", {}, hasTotals ? "Figures and limits are for" : "Figures are for", period), volumeRow, waiting];
}

/** @param {any} panel */
function prevalenceFold(panel) {
  const { data, state: { limits } } = panel;
  const field = numberBox({
    value: limits.prevalence && Number((limits.prevalence * 100).toPrecision(12)),
    optional: true,
    positive: true,
    least: 1e-9,
    unit: "%",
    most: 99.999999,
    move(percent) {
      limits.prevalence = percent && Number((percent / 100).toPrecision(12));
      panel.redraw();
    },
    commit: panel.commit,
  });
  field.box.placeholder = "as in the file";
  return html("details", { open: limits.prevalence !== null }, html("summary", {}, "The file is a sample"), labelledRow(`The real share of ${data.words.positive[1]} (%)`, field));
}

/** @param {any} panel */
function basisControls(panel) {
  return html("div", { class: "basis editor" }, periodControls(panel), currencyBox(panel), prevalenceFold(panel));
}
