// What happens under the recommendation, and beside the other rules.

function outcomeTiles(data, { best, today }) {
  const shown = best ?? today;
  if (shown === null) return [];
  if (data.actions.length === 2) return [bandStrip(data, shown)];
  return Object.entries(data.outcomes).map(([cell, { name, colour }]) => {
    const now = today === null ? "" : shown === today ? "today" : `${whole(data.counts[cell][today])} today`;
    const tile = html("div", { class: "tile", "data-cell": cell }, html("span", {}, name), html("b", {}, whole(data.counts[cell][shown])), html("span", { class: "quiet" }, now));
    tile.style.borderTopColor = colour;
    return tile;
  });
}

// The range of scores as three bands, from the least pressing, over a matrix of class against choice.
function bandStrip(data, index) {
  const [first, second] = data.cuts[index];
  const [short, onward] = data.lower ? ["over", "or less"] : ["under", "or more"];
  const ranges = [
    first ? `${short} ${first}` : "",
    !first || first === second ? "" : second ? `${first} to ${data.lower ? "just over" : "under"} ${second}` : `${first} ${onward}`,
    second ? `${second} ${onward}` : "",
  ];
  const cases = (choice, side) => data.totals[`${choice}${side}:cases`][index];
  const heads = ["leave alone", ...data.actions].map((name, choice) =>
    html("th", { scope: "col", class: `band band-${choice}` }, html("span", {}, capital(name)), html("b", {}, whole(cases(choice, "p") + cases(choice, "n"))), html("span", { class: "quiet" }, ranges[choice] || "\u00a0")));
  const rows = [["p", data.words.positive], ["n", data.words.negative]].map(([side, noun]) =>
    html("tr", {}, html("th", { scope: "row" }, capital(noun[1])), [0, 1, 2].map((choice) => html("td", {}, whole(cases(choice, side))))));
  return html("table", { class: "bands" }, html("thead", {}, html("tr", {}, html("td"), heads)), html("tbody", {}, rows));
}

function comparison(data, { best, today, f1, curve, priced, allowed, limited, kind, sign, other }) {
  const main = [["Recommended", best], ...(other ? [other] : []), ["Today", today]];
  const others = [[limited ? "Best F1 within the limits" : "Best F1", f1], ["Flag nothing", data.marks.none], [data.actions[1] ? `${capital(data.actions[0])} everything` : "Flag everything", data.marks.all]];
  const heads = ["Rule", "Threshold", "Flagged", ...(priced ? [sign < 0 ? "Profit" : "Cost"] : [])];
  const rowsOf = (named) => named.filter(([, index]) => index !== null).map(([name, index]) => {
    const isToday = name === "Today" || (name === "Recommended" && kind === "stay");
    const cells = [isToday ? data.today : data.rows[index][0], count(data.counts.flagged[index])];
    if (priced) cells.push(money(sign * curve[index], data.unit, true));
    const remarks = [name === "Today" && data.assumed && "assumed", !allowed[index] && name !== other?.[0] && "outside the limits"].filter(Boolean);
    const note = remarks.length > 0 && html("span", { class: "quiet" }, ` (${remarks.join("; ")})`);
    return html("tr", { "data-rule": name }, html("th", { scope: "row" }, name, note), cells.map((cell) => html("td", {}, cell)));
  });
  return [main, others].map((named) => [html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))), html("tbody", {}, rowsOf(named))]);
}
