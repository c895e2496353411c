// A box for each pair of classes. `onChange` gets {prices}, row by row. The boxes are filled from
// the data only when its revision changes, so that no answer from Python can interrupt typing.

function mountGrid(root, onChange) {
  const table = html("table"), problems = html("div"), again = html("div", { class: "again" }), tools = html("div", { class: "tools" });
  const frame = html("div", { class: "td-panel" }, tools, html("div", { class: "prices" }, table), problems, again);
  root.append(frame);
  let data, prices, sent, timer, history, building = false;
  const visit = guardEdits(frame, () => prices && !building && commit());

  function send() {
    history.note(prices, visit());
    if (JSON.stringify(prices) !== sent) onChange({ prices: structuredClone(prices) });
    sent = JSON.stringify(prices);
  }

  function commit(wait = 0) {
    clearTimeout(timer);
    if (wait) timer = setTimeout(send, wait);
    else send();
  }

  function cell(row, column) {
    const move = (value) => (prices[row][column] = value ?? 0);
    const { box, notes } = numberBox({ value: prices[row][column], unit: data.unit, least: -data.most, most: data.most, optional: true, echo: false, move, commit });
    box.setAttribute("aria-label", `Really ${data.labels[row]}, answered ${data.labels[column]}`);
    // Under the grid, and only for a box that was typed in: there can be ten thousand.
    box.addEventListener("input", () => problems.append(...notes), { once: true });
    return html("td", { class: row === column && "right" }, box);
  }

  function build() {
    building = true;
    problems.replaceChildren();
    table.replaceChildren(
      html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Really is"), data.labels.map((label) => html("th", { scope: "col" }, label)))),
      html("tbody", {}, data.labels.map((label, row) => html("tr", {}, html("th", { scope: "row" }, label), data.labels.map((_, column) => cell(row, column))))));
    building = false;
  }

  function replaceAll(next) {
    prices = next;
    build();
    history.note(prices);
    commit();
  }

  function startOverControls() {
    let each = null;
    const field = numberBox({ value: null, unit: data.unit, most: data.most, optional: true, move: (value) => (each = value), commit() {} });
    field.box.placeholder = "such as 10";
    function startOver() {
      if (each === null || field.box.getAttribute("aria-invalid") === "true") return field.box.focus();
      replaceAll(prices.map((cells, row) => cells.map((_, column) => (row === column ? 0 : each))));
      field.set((each = null));
    }
    return [html("label", {}, "Start over with every mistake costing ", field.box), html("button", { type: "button", onclick: startOver }, "Replace all the costs"), ...field.notes];
  }

  return {
    update(given) {
      const reset = given.revision !== data?.revision;
      data = given;
      if (!reset) return;
      if (!history) {
        history = editHistory(data.slot, replaceAll);
        tools.append(...history.buttons);
        again.append(...startOverControls());
      }
      prices = structuredClone(data.prices);
      sent = JSON.stringify(prices);
      history.adopt(prices, JSON.stringify);
      build();
    },
  };
}
