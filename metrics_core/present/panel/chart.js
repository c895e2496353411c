// The cost curve, or the profit curve. With no costs it shows what is caught instead.

const CHART = { height: 232, left: 56, right: 14, top: 22, bottom: 40 };

function roundTicks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= most);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

function tickText(value) {
  const large = { notation: "compact", compactDisplay: "short" };
  return written(value, { maximumSignificantDigits: 3, ...(Math.abs(value) >= 1e6 ? large : {}) });
}

// Rare positives put everything of interest in the first few percent, so those get a log scale.
function flaggedAxis(data, width) {
  const { positives, negatives } = data;
  const total = positives + negatives;
  const log = positives < 0.1 * total && total > 200;
  const knee = Math.max(1, positives / 30);
  const warp = (flagged) => (log ? Math.log1p(flagged / knee) : flagged);
  const x = (flagged) => CHART.left + ((width - CHART.left - CHART.right) * warp(flagged)) / warp(total);
  const powers = Array.from({ length: 16 }, (_, n) => 10 ** n).filter((tick) => tick <= total);
  const ticks = [];
  for (const tick of log ? [0, ...powers] : roundTicks(0, total, 5)) {
    if (!ticks.length || x(tick) - x(ticks.at(-1)) > 52) ticks.push(tick);
  }
  return { x, ticks, title: `${capital(data.words.case[1])} ${data.said.flagged}${!log ? "" : data.analyst ? " (log scale)" : " (small numbers spread out)"}` };
}

// Flagging everything can cost so much that the valley looks flat, so the top is cut off.
function valueAxis(values, { best, today, priced, sign }) {
  let low = Infinity, high = -Infinity;
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (priced) {
    const shown = [best, today].filter((index) => index !== null).map((index) => values[index]);
    const reach = Math.max(Math.abs(low) * (sign < 0 ? 1.1 : 2), ...shown.map((value) => (value - low) * 1.5));
    high = Math.min(high, low + (reach || high - low));
  }
  low = low < 0 ? low - 0.12 * (high - low) : 0;
  high = high > low ? high + 0.04 * (high - low) : low + 1;
  const y = (value) => CHART.top + ((CHART.height - CHART.top - CHART.bottom) * (sign < 0 ? value - low : high - value)) / (high - low);
  const ticks = roundTicks(low, high, 4);
  return { y, ticks: ticks.length > 1 ? ticks : roundTicks(low, high, 6) }; // one tick gives no scale
}

// Of the points in each column of pixels, only the first, lowest, highest and last are drawn.
function pathOf(xs, ys, from, to) {
  let path = "";
  for (let start = from; start <= to; ) {
    let end = start, low = start, high = start;
    while (end < to && Math.floor(xs[end + 1]) === Math.floor(xs[start])) {
      end += 1;
      if (ys[end] < ys[low]) low = end;
      if (ys[end] > ys[high]) high = end;
    }
    for (const index of new Set([start, Math.min(low, high), Math.max(low, high), end])) {
      path += `${path ? "L" : "M"}${xs[index].toFixed(1)} ${Math.min(1e4, Math.max(-1e4, ys[index])).toFixed(1)}`;
    }
    start = end + 1;
  }
  return path;
}

function allowedRuns(allowed) {
  const runs = [];
  allowed.forEach((yes, index) => {
    if (yes && allowed[index - 1]) runs.at(-1)[1] = index;
    else if (yes) runs.push([index, index]);
  });
  return runs;
}

// Among pairs of cuts or per-case rules many flag about as many, and the curve is the best of those.
function rowsDrawn(data, { curve, allowed, best, priced }, x) {
  const rows = Array.from({ length: data.choosable }, (_, n) => n);
  if (!data.statement) return rows;
  const worth = priced ? curve : data.counts.first;
  const columns = new Map();
  for (const n of rows) {
    const column = Math.round(x(data.counts.flagged[n]) / 14), held = columns.get(column);
    if (held === undefined || n === best || (held !== best && (allowed[n] === allowed[held] ? worth[n] < worth[held] : allowed[n]))) columns.set(column, n);
  }
  return [...columns.values()];
}

function drawChart(box, width, readout, data, result) {
  const { height, left, right, top, bottom } = CHART;
  const values = result.priced ? result.curve : data.counts.tp;
  const across = flaggedAxis(data, width);
  const up = valueAxis(values, result);
  const drawn = rowsDrawn(data, result, across.x);
  const place = (index) => [across.x(data.counts.flagged[index]), up.y(values[index])];
  const xs = drawn.map((index) => across.x(data.counts.flagged[index]));
  const ys = drawn.map((index) => up.y(values[index]));
  const last = xs.length - 1;
  const runs = allowedRuns(drawn.map((index) => result.allowed[index]));
  const gaps = [[-1, -1], ...runs].map(([, end], n) => [Math.max(end, 0), runs[n]?.[0] ?? last]).filter(([a, b]) => b > a);
  const whole = pathOf(xs, ys, 0, last);
  const title = result.priced ? `${result.sign < 0 ? "Profit" : "Total cost"} ${data.scope}${data.unit ? ` (${data.unit})` : ""}` : `${capital(data.words.positive[1])} ${data.said.caught}`;
  const plot = { x: left, y: top, width: width - left - right, height: height - top - bottom };
  const widest = gaps.reduce((most, gap) => (xs[gap[1]] - xs[gap[0]] > xs[most[1]] - xs[most[0]] ? gap : most), [0, 0]);
  const captions = xs[widest[1]] - xs[widest[0]] > 96 ? [boxAround((xs[widest[0]] + xs[widest[1]]) / 2, top - 10, 50, 8)] : [];
  const dot = () => box.querySelector(".hover");

  function hover(event) {
    const at = event.clientX - box.getBoundingClientRect().left;
    const near = xs.reduce((found, x, n) => (Math.abs(x - at) < Math.abs(xs[found] - at) ? n : found), 0);
    const index = drawn[near];
    filled(dot(), { cx: xs[near], cy: Math.min(height - bottom, Math.max(top, ys[near])), visibility: "visible" }, []);
    const total = result.priced ? `, ${result.sign < 0 ? "profit" : "cost"} ${money(result.sign * result.curve[index], data.unit)}` : "";
    setText(readout, `${data.statement ? "" : "Threshold "}${data.rows[index][0]}: ${count(data.counts.flagged[index])} ${data.said.flagged}, ${count(data.counts.tp[index])} ${data.said.caught}${total}`);
  }

  function leave() {
    dot().setAttribute("visibility", "hidden");
    setText(readout, title);
  }

  setText(readout, title);
  box.dataset.title = [`${title}, by the number ${data.said.flagged}`, data.source].filter(Boolean).join(". ");
  Object.assign(box, { onpointermove: hover, onpointerleave: leave });
  patch(box, [svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${title}, by the number ${data.said.flagged}. The table below has the figures.` },
    svg("path", { class: "barred", d: gaps.map(([a, b]) => `M${xs[a]} ${top}H${xs[b]}v${plot.height}H${xs[a]}z`).join("") }),
    captions.map(({ x, y }) => svg("text", { x, y: y + 4, class: "tick middle" }, "Outside the limits")),
    up.ticks.flatMap((tick) => [
      svg("path", { d: `M${left} ${up.y(tick)}H${width - right}`, class: "grid" }),
      svg("text", { x: left - 6, y: up.y(tick) + 4, class: "tick end" }, tickText(tick * result.sign)),
    ]),
    across.ticks.map((tick) => svg("text", { x: Math.min(across.x(tick), width - 24), y: height - bottom + 16, class: "tick middle" }, tickText(tick))),
    svg("text", { x: left + plot.width / 2, y: height - 5, class: "tick middle" }, across.title),
    svg("svg", { ...plot, viewBox: `${left} ${top} ${plot.width} ${plot.height}` },
      // Dashes are slow to paint, and with no limits they would all be covered.
      svg("path", { d: whole, class: "curve outside", visibility: gaps.length ? "visible" : "hidden" }),
      svg("path", { d: gaps.length ? runs.map(([a, b]) => pathOf(xs, ys, a, b)).join("") : whole, class: "curve" })),
    markers(xs, ys, place, { ...result, baseline: data.baseline.label }, width, captions),
    svg("circle", { r: 4, class: "hover", visibility: "hidden" }))]);
}
