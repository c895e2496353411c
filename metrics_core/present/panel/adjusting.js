// The live panel for predicted numbers. `onChange` gets {under, over} whenever a control is released.
// update(data) takes adjusting_data(), and a revision as mountPanel does.

function adjustingChart(data, curve, best, width) {
  const { height, left, right, top, bottom } = CHART, { offsets, today } = data;
  const margin = Math.max(Math.abs(offsets[best]) * 0.6, data.margin);
  const [low, high] = [Math.max(offsets[0], Math.min(0, offsets[best]) - margin), Math.min(offsets.at(-1), Math.max(0, offsets[best]) + margin)];
  const drawn = [...offsets.keys()].filter((n) => offsets[n] >= low && offsets[n] <= high);
  const most = Math.max(...drawn.map((n) => curve[n])) * 1.04 || 1;
  const x = (offset) => left + ((width - left - right) * (offset - low)) / (high - low);
  const y = (cost) => height - bottom - ((height - top - bottom) * cost) / most;
  const [xs, ys] = [drawn.map((n) => x(offsets[n])), drawn.map((n) => y(curve[n]))];
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${data.title}, at each adjustment` },
    roundTicks(0, most, 4).flatMap((tick) => [
      svg("path", { d: `M${left} ${y(tick)}H${width - right}`, class: "grid" }),
      svg("text", { x: left - 6, y: y(tick) + 4, class: "tick end" }, tickText(tick)),
    ]),
    roundTicks(low, high, 6).map((tick) => svg("text", { x: x(tick), y: height - bottom + 16, class: "tick middle" }, tickText(tick))),
    svg("text", { x: (left + width - right) / 2, y: height - 5, class: "tick middle" }, "Added to every prediction"),
    svg("path", { d: pathOf(xs, ys, 0, xs.length - 1), class: "curve" }),
    markers(xs, ys, (n) => [x(offsets[n]), y(curve[n])], { best, today, priced: true, sign: 1 }, width, []));
}

function mountAdjusting(root, onChange) {
  const [headline, outcome, readout] = [["h2", "headline"], ["p", "outcome"], ["p", "readout"]].map(([tag, name]) => html(tag, { class: name }));
  const controls = html("div", { class: "controls" }), chart = html("div", { class: "chart" });
  const spoken = html("p", { class: "unseen", role: "status" });
  const results = html("div", { class: "results" }, readout, chart, saveButtons(() => [chart.firstChild, `${data.title}, at each adjustment`]));
  const frame = html("div", { class: "td-panel" }, html("div", { class: "answer" }, headline, outcome), html("div", { class: "body" }, controls, results), spoken);
  root.append(frame);
  let data, state, sent, timer;

  function send() {
    if (JSON.stringify(state) !== sent) onChange({ ...state });
    sent = JSON.stringify(state);
  }

  function draw() {
    const settled = state.under === data.costs.under && state.over === data.costs.over, priced = Boolean(state.under || state.over);
    const curve = data.offsets.map((_, n) => state.under * data.under[n] + state.over * data.over[n]);
    const best = settled && priced ? data.best : curve.reduce((least, cost, n) => (cost < curve[least] * (1 - SAME) ? n : least), data.today);
    const [now, then] = [curve[data.today], curve[best]];
    const values = { change: data.changes[best], saving: about(now - then, data.unit), cost: about(now, data.unit), scope: data.scope, now: money(now, data.unit), then: money(then, data.unit) };
    const said = settled ? data.answer : (!priced ? ["unpriced"] : best === data.today ? ["keep"] : ["adjust", "totals"]).map((key) => fill(data.templates[key], values));
    frame.dataset.settled = settled;
    setText(headline, said[0]);
    setText(outcome, said[1] ?? "");
    setText(spoken, settled ? said[0] : "");
    results.hidden = !priced;
    setText(readout, data.title);
    if (priced) patch(chart, [adjustingChart(data, curve, best, Math.max(280, chart.clientWidth))]);
  }

  function line([side, label, example]) {
    const control = numberControl({
      label, unit: data.unit, value: state[side], scale: ratioScale(state[side] || 3), most: data.most, noMinus: "Type it without a minus.",
      move(value) {
        state[side] = value;
        draw();
      },
      commit(wait = 0) {
        clearTimeout(timer);
        timer = setTimeout(send, wait);
      },
    });
    return html("div", { class: "line" }, html("strong", {}, label), control, html("p", { class: "quiet" }, example));
  }

  controls.addEventListener("focusout", send);
  new ResizeObserver(() => data && requestAnimationFrame(draw)).observe(chart);
  return {
    update(given) {
      const reset = given.revision !== data?.revision;
      data = given;
      frame.style.setProperty("--main", data.colours.main);
      frame.style.setProperty("--best", data.colours.best);
      if (reset) {
        state = { ...data.costs };
        sent = JSON.stringify(state);
        controls.replaceChildren(...[["under", "Each unit too low costs", "Such as a lost sale."], ["over", "Each unit too high costs", "Such as unsold stock."]].map(line));
      }
      draw();
    },
  };
}
