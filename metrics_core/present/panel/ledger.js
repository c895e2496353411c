// The candidate rules as columns of totals, and costs and limits as coefficients on those columns.

const SAME = 1e-12; // closer than this share, two sums differ only by rounding

// A column's key is like "1p:cases": the choice, the class and the measure.
function columnsOf({ rows, cells, whole }) {
  const columns = Object.fromEntries(cells.map((key, n) => [key, Float64Array.from(rows, (row) => row[n + 1])]));
  for (const [key, total] of Object.entries(whole)) {
    const acted = ["1", "2"].map((choice) => columns[choice + key.slice(1)]).filter(Boolean);
    columns[key] = Float64Array.from(rows, (_, n) => {
      const rest = acted.reduce((left, column) => left - column[n], total);
      return Math.abs(rest) < SAME * Math.abs(total) ? 0 : rest;
    });
  }
  return columns;
}

// What panel_data() gives, ready to be priced.
function prepared(given) {
  const data = { ...given, rows: typeof given.rows === "string" ? JSON.parse(given.rows) : given.rows };
  data.totals = columnsOf(data);
  const sum = (...keys) => valuesOf(data, Object.fromEntries(keys.map((key) => [`${key}:cases`, 1])));
  data.counts = { tp: sum("1p", "2p"), fp: sum("1n", "2n"), fn: sum("0p"), tn: sum("0n"), flagged: sum("1p", "1n", "2p", "2n"), first: sum("1p", "1n"), second: sum("2p", "2n") };
  [data.positives, data.negatives] = [data.whole["0p:cases"], data.whole["0n:cases"]];
  return data;
}

// A column that Python has not sent yet counts as zero, until it answers.
function valuesOf(data, form) {
  const values = new Float64Array(data.rows.length);
  for (const [key, rate] of Object.entries(form)) {
    const column = rate && data.totals[key];
    if (column) for (let n = 0; n < values.length; n += 1) values[n] += rate * column[n];
  }
  return values;
}

const valueAt = (data, form, index) => Object.entries(form).reduce((sum, [key, rate]) => sum + rate * (data.totals[key]?.[index] ?? 0), 0);

function factorOf(line, { assumptions }) {
  const value = (name) => assumptions.find((entry) => entry.name === name)?.value ?? 0;
  return [...(line.times ?? []).map(value), ...(line.unless ?? []).map((name) => 1 - value(name))].reduce((a, b) => a * b, 1);
}

function formOf(data, state, lines = state.costs) {
  const form = {};
  for (const line of lines) {
    const choice = ["fn", "tn"].includes(line.on) ? 0 : Math.max(0, state.actions.indexOf(line.action)) + 1;
    const factor = factorOf(line, state);
    for (const outcome of data.covers[line.on]) {
      const cell = `${choice}${["tp", "fn"].includes(outcome) ? "p" : "n"}`;
      for (const [measure, rate] of [["cases", line.each], [line.column ? `column:${line.column}` : "amount", line.per_amount]]) {
        form[`${cell}:${measure}`] = (form[`${cell}:${measure}`] ?? 0) + rate * factor;
      }
    }
  }
  return form;
}

function spending({ costs }) {
  const marked = costs.filter((line) => line.spend);
  return marked.length ? marked : costs.filter((line) => line.on === "flagged" && line.spend !== false);
}

const limitsSet = (data, limits) => Object.entries(data.limitKinds).filter(([key, { floor }]) => (floor ? limits[key] : limits[key] != null));

function allowedRows(data, state) {
  const { limits } = state;
  const allowed = new Array(data.rows.length).fill(true);
  for (const [key, kind] of limitsSet(data, limits)) {
    // Python sends the lower bounds for a floor once it knows of that floor.
    if (limits.sure && data.sureOf[key]) {
      data.sureOf[key].forEach((bound, n) => (allowed[n] &&= bound >= limits[key]));
      continue;
    }
    const inside = valuesOf(data, kind.unit === "money" ? formOf(data, state, spending(state)) : kind.inside);
    const outside = kind.outside && valuesOf(data, kind.outside);
    inside.forEach((part, n) => {
      const bound = outside ? limits[key] * (part + outside[n]) : limits[key];
      if (kind.floor ? part <= 0 || part < bound * (1 - SAME) : part > bound * (1 + SAME)) allowed[n] = false;
    });
  }
  return allowed;
}
