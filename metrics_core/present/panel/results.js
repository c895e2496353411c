// What happens under the recommendation, and beside the other rules.

// This mirrors `sentence` in words/job_terms.py.
function jobSentence(data, { best }) {
  if (best === null) return "";
  const [tp, fp, fn, tn] = ["tp", "fp", "fn", "tn"].map((cell) => data.counts[cell][best]);
  const wronged = data.actions.length === 2 ? data.totals["2n:cases"][best] : fp;
  const share = (part, all) => percentOf(all ? part / all : 0);
  return fill(data.jobTemplate, {
    stronger: data.actions[1],
    wronged: counted(wronged, data.words.negative),
    passed: counted(fn + tn, data.words.case),
    passed_share: share(fn + tn, tp + fp + fn + tn),
    missed_share: share(fn, fn + tn),
    recall: share(tp, tp + fn),
    specificity: share(fp + tn - wronged, fp + tn),
  });
}

// To some places, or as many more as tell it from 0% and 100%.
function percentOf(share, places = 1) {
  while (places < 9 && share !== 0 && share !== 1 && [0, 100].includes(Number(fixed(share * 100, places)))) places += 1;
  return `${fixed(share * 100, places).replace(/\.0$/, "")}%`;
}

function outcomeTiles(data, { best, today }) {
  const shown = best ?? today;
  if (shown === null) return [];
  if (data.actions.length === 2) return [bandStrip(data, shown)];
  return Object.entries(data.outcomes).map(([cell, { name, colour }]) => {
    const now = today === null ? "" : shown === today ? data.baseline.label : `${data.baseline.label}: ${count(data.counts[cell][today])}`;
    const tile = html("div", { class: "tile", "data-cell": cell }, html("span", {}, name), html("b", {}, count(data.counts[cell][shown])), html("span", { class: "quiet" }, now));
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
  const heads = [data.terms.job === "screening" ? "rule out" : "leave alone", ...data.actions].map((name, choice) =>
    html("th", { scope: "col", class: `band band-${choice}` }, html("span", {}, capital(name)), html("b", {}, count(cases(choice, "p") + cases(choice, "n"))), html("span", { class: "quiet" }, (!data.brief && ranges[choice]) || "\u00a0")));
  const rows = [["p", data.words.positive], ["n", data.words.negative]].map(([side, noun]) =>
    html("tr", {}, html("th", { scope: "row" }, capital(noun[1])), [0, 1, 2].map((choice) => html("td", {}, count(cases(choice, side))))));
  return html("table", { class: "bands" }, html("thead", {}, html("tr", {}, html("td"), heads)), html("tbody", {}, rows));
}

function comparison(data, { best, today, f1, curve, priced, allowed, limited, kind, sign, other }) {
  const main = [["Recommended", best], ...(other ? [other] : []), ["Today", today]];
  const others = [[limited ? "Best F1 within the limits" : "Best F1", f1], [data.said["Flag nothing"], data.marks.none], [data.actions[1] ? `${capital(data.actions[0])} everything` : data.said["Flag everything"], data.marks.all]];
  const heads = ["Rule", "Threshold", capital(data.said.flagged), ...(priced ? [sign < 0 ? "Profit" : "Cost"] : [])];
  const rowsOf = (named) => named.filter(([, index]) => index !== null).map(([name, index]) => {
    const isToday = name === "Today" || (name === "Recommended" && kind === "stay");
    const cells = [isToday ? data.today : data.rows[index][0], count(data.counts.flagged[index])];
    if (priced) cells.push(money(sign * curve[index], data.unit, true));
    const remarks = [!allowed[index] && name !== other?.[0] && "outside the limits"].filter(Boolean);
    const note = remarks.length > 0 && html("span", { class: "quiet" }, ` (${remarks.join("; ")})`);
    return html("tr", { "data-rule": name }, html("th", { scope: "row" }, name === "Today" ? data.baseline.label : name, note), cells.map((cell) => html("td", {}, cell)));
  });
  return [main, others].map((named) => [html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))), html("tbody", {}, rowsOf(named))]);
}
