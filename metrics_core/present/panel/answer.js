// The cheapest of the given points, and the sentences that say so.

const SAME = 1e-12; // closer than this share, two sums differ only by rounding

function cellsAt(data, index) {
  const [, tp, fp, tpAmount = 0, fpAmount = 0] = data.rows[index];
  const [, positives, negatives, positiveAmount = 0, negativeAmount = 0] = data.rows.at(-1);
  return {
    cases: { tp, fp, fn: positives - tp, tn: negatives - fp },
    amounts: { tp: tpAmount, fp: fpAmount, fn: positiveAmount - tpAmount, tn: negativeAmount - fpAmount },
  };
}

function costAt(data, costs, index) {
  const { cases, amounts } = cellsAt(data, index);
  let total = 0;
  for (const line of costs) {
    for (const cell of data.covers[line.on]) total += line.each * cases[cell] + line.per_amount * amounts[cell];
  }
  return total;
}

function costCurve(data, costs) {
  const each = { tp: 0, fp: 0, fn: 0, tn: 0 };
  const rate = { ...each };
  for (const line of costs) {
    for (const cell of data.covers[line.on]) {
      each[cell] += line.each;
      rate[cell] += line.per_amount;
    }
  }
  const [, P, N, PA = 0, NA = 0] = data.rows.at(-1);
  const curve = new Float64Array(data.rows.length);
  data.rows.forEach((row, index) => {
    const tp = row[1], fp = row[2], ta = row[3] ?? 0, fa = row[4] ?? 0;
    curve[index] = each.tp * tp + each.fp * fp + each.fn * (P - tp) + each.tn * (N - fp)
      + rate.tp * ta + rate.fp * fa + rate.fn * (PA - ta) + rate.tn * (NA - fa);
  });
  return curve;
}

function allowedRows(data, { capacity, min_recall, min_precision }) {
  const positives = data.rows.at(-1)[1];
  return data.rows.map(([, tp, fp]) =>
    (capacity == null || tp + fp <= capacity * (1 + SAME))
    && (!(min_recall || min_precision) || tp > 0)
    && tp >= (min_recall ?? 0) * positives * (1 - SAME)
    && tp >= (min_precision ?? 0) * (tp + fp) * (1 - SAME));
}

// The earliest allowed row with the least value, or null.
function leastAllowed(values, allowed) {
  let best = null;
  values.forEach((value, index) => {
    if (allowed[index] && (best === null || value < values[best] - SAME * Math.abs(values[best]))) best = index;
  });
  return best;
}

// While the controls hold what Python last priced, Python has the last word.
function solve(data, state, settled) {
  const { costs, limits } = state;
  const curve = costCurve(data, costs);
  const allowed = allowedRows(data, limits);
  const priced = costs.some((line) => line.each || line.per_amount);
  const limited = limits.capacity != null || Boolean(limits.min_recall || limits.min_precision);
  const aim = priced ? curve : data.rows.map(([, tp, fp]) => (limits.min_recall ? tp + fp : -tp));
  const best = settled ? data.marks.best ?? null : leastAllowed(aim, allowed);
  const today = data.marks.today ?? null;
  const result = { curve, allowed, priced, limited, today, best: priced || limited ? best : null };
  result.saving = result.best === null || today === null ? null : curve[today] - curve[best];
  result.kind = kindOf(result);
  if (result.kind === "stay") result.best = today;
  const f1 = data.rows.map(([, tp, fp]) => -tp / (data.rows.at(-1)[1] + tp + fp));
  result.f1 = data.marks.f1 === undefined ? null : settled ? data.marks.f1 : leastAllowed(f1, allowed);
  return { ...result, ...(settled ? data.answer : sentences(data, result)) };
}

function kindOf({ curve, allowed, priced, limited, today, best, saving }) {
  if (best === null) return limited ? "conflict" : "unpriced";
  if (!priced) return "limits";
  if (today === null) return "cheapest";
  if (Math.abs(saving) <= 1e-9 * Math.abs(curve[today]) && allowed[today]) return "stay";
  return saving <= 0 ? "pay" : allowed[today] ? "save" : "comply";
}

function sentences(data, { kind, curve, today, best, saving }) {
  const { templates, words, unit } = data;
  if (best === null) return { headline: templates[kind], outcome: "" };
  const { tp, fp, fn } = cellsAt(data, best).cases;
  const now = today === null ? null : cellsAt(data, today).cases;
  const values = {
    verb: words.action[0],
    Verb: capital(words.action[0]),
    scope: data.scope,
    flagged: counted(tp + fp, words.case),
    today: now && count(now.tp + now.fp),
    saving: about(Math.abs(saving ?? 0), unit),
    cost: about(curve[best], unit),
    tp: count(tp),
    fn: count(fn),
    fp: counted(fp, words.negative),
    positives: counted(tp + fn, words.positive),
    instead: now && count(now.tp) !== count(tp) ? fill(templates.instead, { today_tp: count(now.tp) }) : "",
  };
  return { headline: fill(templates[kind], values), outcome: fill(templates.outcome, values) };
}

function thresholdAt(data, index) {
  if (index === 0) return "none";
  if (index === data.rows.length - 1) return "all";
  return data.hasScore ? data.rows[index][0] : "as predicted";
}

function lineSentence(data, line) {
  const share = (rate) => (rate === 1 ? "its amount" : `${plain(Number((rate * 100).toPrecision(12)))}% of its amount`);
  const figures = [[line.per_amount, share(Math.abs(line.per_amount))], [line.each, price(Math.abs(line.each), data.unit)]];
  const phrases = [["costs", 1], ["gains", -1]].flatMap(([verb, sign]) => {
    const parts = figures.filter(([value]) => value * sign > 0).map(([, text]) => text);
    return parts.length ? [`${verb} ${parts.join(" plus ")}`] : [];
  });
  return `${data.subjects[line.on]} ${phrases.join(" and ") || "costs nothing"}`;
}
