// A box for each pair of classes. `onChange` gets {prices}, row by row. The boxes are filled from
// the data only when its revision changes, so that no answer from Python can interrupt typing.

function mountGrid(root, onChange) {
  const table = html("table"), problem = html("p", { class: "problem", role: "alert" });
  const each = html("input", { type: "text", inputmode: "decimal", placeholder: "such as 10" });
  const again = html("p", { class: "again" }, html("label", {}, "Start over with every mistake costing ", each), html("button", { type: "button", onclick: startOver }, "Replace all the costs"));
  root.append(html("div", { class: "td-panel" }, html("div", { class: "prices" }, table), problem, again));
  let data, prices, sent, timer;

  function send() {
    clearTimeout(timer);
    if (JSON.stringify(prices) !== sent) onChange({ prices: structuredClone(prices) });
    sent = JSON.stringify(prices);
  }

  function read(box, { least = -data.most, blank = 0 } = {}) {
    const value = box.value.trim() ? typedNumber(box.value, data.unit) : blank;
    const good = value !== null && value >= least && value <= data.most;
    box.setAttribute("aria-invalid", String(!good));
    const wrong = root.querySelector("[aria-invalid=true]");
    setText(problem, wrong ? `“${wrong.value}” cannot be used as a cost, so it is not counted. Type a number such as 3${MARK}50.` : "");
    return good ? value : null;
  }

  function cell(row, column) {
    const box = html("input", { type: "text", inputmode: "decimal", value: forBox(prices[row][column]), "aria-label": `Really ${data.labels[row]}, answered ${data.labels[column]}` });
    box.onfocus = () => box.select();
    box.oninput = () => {
      prices[row][column] = read(box) ?? 0;
      clearTimeout(timer);
      timer = setTimeout(send, 400);
    };
    box.onchange = send;
    return html("td", { class: row === column && "right" }, box);
  }

  function build() {
    setText(problem, "");
    table.replaceChildren(
      html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Really is"), data.labels.map((label) => html("th", { scope: "col" }, label)))),
      html("tbody", {}, data.labels.map((label, row) => html("tr", {}, html("th", { scope: "row" }, label), data.labels.map((_, column) => cell(row, column))))));
  }

  function startOver() {
    const value = read(each, { least: 0, blank: null });
    if (value === null) return each.focus();
    prices = prices.map((cells, row) => cells.map((_, column) => (row === column ? 0 : value)));
    each.value = "";
    build();
    send();
  }

  return {
    update(given) {
      const reset = given.revision !== data?.revision;
      data = given;
      if (!reset) return;
      prices = structuredClone(data.prices);
      sent = JSON.stringify(prices);
      build();
    },
  };
}
