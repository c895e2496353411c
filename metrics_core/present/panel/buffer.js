// The live panel for forecasts. While a slider is held, it finds the cheapest buffer of the kind in
// view. On release Python compares the kinds on held-out cases, and its answer takes over.

/* global html, svg, setText, patch, fill, about, money, numberControl, ratioScale, saveButtons */
/* global CHART, SAME, roundTicks, tickText, pathOf, markers, editHistory, guardEdits */
/* exported mountBuffer */

/**
 * @typedef {{on: string, column: string, rate: number}} Term a fixed sum, or a multiple of a column
 * @typedef {Record<string, any>} BufferData what `buffer_data` in buffer.py gives, and a revision
 */

const DIRECTIONS = [
  ["under", "Each unit too low costs", "Such as a lost sale."],
  ["over", "Each unit too high costs", "Such as unsold stock."],
];

/**
 * The total cost at each value of the buffer. Null until Python has totalled a new column.
 * @param {BufferData} data
 * @param {Term[]} terms
 * @returns {number[] | null}
 */
function bufferCosts(data, terms) {
  const curve = data.values.map(() => 0);
  for (const { on, column, rate } of terms.filter((term) => term.rate)) {
    const units = new Map(data.units[on]).get(column);
    if (!units) return null;
    units.forEach((total, n) => (curve[n] += rate * total));
  }
  return curve;
}

/**
 * @param {BufferData} data
 * @param {number[]} curve
 * @param {number} best
 * @param {number} width
 */
function bufferChart(data, curve, best, width) {
  const { height, left, right, top, bottom } = CHART;
  const { values, none } = data;
  const margin = Math.max(Math.abs(values[best]) * 0.6, data.margin);
  const low = Math.max(values[0], Math.min(0, values[best]) - margin);
  const high = Math.min(values.at(-1), Math.max(0, values[best]) + margin);
  const drawn = [...curve.keys()].filter((n) => values[n] >= low && values[n] <= high);
  const most = Math.max(...drawn.map((n) => curve[n])) * 1.04 || 1;
  const x = (value) => left + ((width - left - right) * (value - low)) / (high - low);
  const y = (cost) => height - bottom - ((height - top - bottom) * cost) / most;
  const xs = drawn.map((n) => x(values[n]));
  const ys = drawn.map((n) => y(curve[n]));
  const marked = { best, today: none, priced: true, sign: 1, baseline: "No buffer" };
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${data.title}, at each buffer` },
    roundTicks(0, most, 4).flatMap((tick) => [
      svg("path", { d: `M${left} ${y(tick)}H${width - right}`, class: "grid" }),
      svg("text", { x: left - 6, y: y(tick) + 4, class: "tick end" }, tickText(tick)),
    ]),
    roundTicks(low, high, 6).map((tick) => svg("text", { x: x(tick), y: height - bottom + 16, class: "tick middle" }, tickText(tick))),
    svg("text", { x: (left + width - right) / 2, y: height - 5, class: "tick middle" }, data.axis),
    svg("path", { d: pathOf(xs, ys, 0, xs.length - 1), class: "curve" }),
    markers(xs, ys, (n) => [x(values[n]), y(curve[n])], marked, width, []));
}

/**
 * The headline and its detail while a slider is held, with the saving on this file.
 * @param {BufferData} data
 * @param {number[]} curve
 * @param {number} best
 * @returns {string[]}
 */
function movingAnswer(data, curve, best) {
  const { unit, scope, templates } = data;
  const [now, then] = [curve[data.none], curve[best]];
  if (best === data.none) return [fill(templates.keep, { cost: about(now, unit), scope })];
  return [
    fill(templates.moving, { change: data.changes[best], saving: about(now - then, unit), scope }),
    fill(templates.totals, { now: money(now, unit), then: money(then, unit) }),
  ];
}

/**
 * @param {HTMLElement} root
 * @param {(edits: {terms: Term[]}) => void} onChange is called whenever a control is released
 */
function mountBuffer(root, onChange) {
  const headline = html("h2", { class: "headline" });
  const outcome = html("p", { class: "outcome" });
  const readout = html("p", { class: "readout" });
  const controls = html("div", { class: "controls" });
  const chart = html("div", { class: "chart" });
  const spoken = html("p", { class: "unseen", role: "status" });
  const results = html("div", { class: "results" }, readout, chart, saveButtons(() => [chart.firstChild, `${data.title}, at each buffer`]));
  const history = editHistory(undefined, restore);
  const editor = html("div", {}, html("div", { class: "tools" }, history.buttons), controls);
  const frame = html("div", { class: "td-panel" }, html("div", { class: "answer" }, headline, outcome), html("div", { class: "body" }, editor, results), spoken);
  const visit = guardEdits(frame, send);
  root.append(frame);
  /** @type {BufferData} */
  let data;
  /** @type {Term[]} */
  let terms;
  let sent, timer;

  /** @param {Term[]} some */
  const keyOf = (some) => some.filter((term) => term.rate).map(({ on, column, rate }) => JSON.stringify([on, column, rate.toPrecision(12)])).sort().join();

  /** @param {Term[]} earlier */
  function restore(earlier) {
    terms = earlier;
    lay();
    draw();
    send();
  }

  function send() {
    history.note(terms, visit());
    if (keyOf(terms) !== sent) onChange({ terms: structuredClone(terms) });
    sent = keyOf(terms);
  }

  function draw() {
    const settled = keyOf(terms) === keyOf(data.terms);
    const priced = terms.some((term) => term.rate);
    const curve = bufferCosts(data, terms);
    frame.dataset.settled = settled;
    if (!curve) return;
    const best = settled ? data.best : curve.reduce((least, cost, n) => (cost < curve[least] * (1 - SAME) ? n : least), data.none);
    let said = data.answer;
    if (!settled) said = priced ? movingAnswer(data, curve, best) : [data.templates.unpriced];
    setText(headline, said[0]);
    setText(outcome, said[1] ?? "");
    setText(spoken, settled ? said[0] : "");
    results.hidden = !priced;
    setText(readout, data.title);
    if (priced) patch(chart, [bufferChart(data, curve, best, Math.max(280, chart.clientWidth))]);
  }

  /**
   * A column's multiple is shown as a percentage.
   * @param {Term} term
   * @param {string} label
   */
  function control(term, label) {
    const factor = term.column ? 100 : 1;
    const value = Number((term.rate * factor).toPrecision(12));
    return numberControl({
      label, value, unit: term.column ? "%" : data.unit, scale: ratioScale(value || 3), most: data.most, noMinus: "Type it without a minus.",
      move(next) {
        term.rate = Number((next / factor).toPrecision(12));
        draw();
      },
      commit(wait = 0) {
        clearTimeout(timer);
        if (wait) timer = setTimeout(send, wait);
        else send();
      },
    });
  }

  /**
   * Adds or removes a column's term.
   * @param {Term[]} next
   * @param {string} on the direction whose first control gets the focus
   */
  function change(next, on) {
    terms = next;
    lay();
    controls.querySelector(`[data-on="${on}"] input`).focus();
    draw();
    send();
  }

  /** @param {string[]} direction */
  function line([on, label, example]) {
    const [fixed, ...shares] = terms.filter((term) => term.on === on);
    const spare = data.columns.filter((name) => !shares.some((term) => term.column === name));
    const adding = html("select", { "aria-label": `${label}: add a share of a column` },
      html("option", { value: "" }, "Add a share of a column, such as a price"),
      spare.map((name) => html("option", { value: name }, name)));
    adding.addEventListener("change", () => change([...terms, { on, column: adding.value, rate: 1 }], on));
    return html("div", { class: "line", "data-on": on }, html("strong", {}, label), html("p", { class: "quiet" }, example), control(fixed, label),
      shares.flatMap((term) => [
        html("div", { class: "spread" }, html("span", {}, `plus this share of its “${term.column}”`),
          html("button", { type: "button", class: "link", "aria-label": `${label}: remove “${term.column}”`, onclick: () => change(terms.filter((other) => other !== term), on) }, "Remove")),
        control(term, `${label}, share of “${term.column}”`),
      ]),
      spare.length > 0 && html("div", { class: "adding" }, adding));
  }

  const lay = () => controls.replaceChildren(...DIRECTIONS.map(line));

  new ResizeObserver(() => data && requestAnimationFrame(draw)).observe(chart);
  return {
    /** @param {BufferData} given */
    update(given) {
      const reset = given.revision !== data?.revision;
      data = given;
      frame.style.setProperty("--main", data.colours.main);
      frame.style.setProperty("--best", data.colours.best);
      if (reset) {
        terms = structuredClone(data.terms);
        sent = keyOf(terms);
        history.adopt(terms, keyOf);
        lay();
      }
      draw();
    },
  };
}
