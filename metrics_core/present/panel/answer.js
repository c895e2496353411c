// The cheapest of the given rules.

// The earliest allowed row with the least value, or null.
function leastAllowed(data, values, allowed) {
  let best = null;
  for (let index = 0; index < data.choosable; index += 1) {
    if (allowed[index] && (best === null || values[index] < values[best] - SAME * Math.abs(values[best]))) best = index;
  }
  return best;
}

// With no costs. This mirrors `aim_of` in conflicts.py.
function aimOf(data, limits) {
  if (data.actions.length === 2 && limitsSet(data, limits).some(([, kind]) => kind.floor)) return data.counts.first;
  return limitsSet(data, limits).some(([, kind]) => kind.opposesMisses) ? data.counts.flagged : data.counts.fn;
}

// While the controls hold what Python last priced, Python has the last word.
function solve(data, state, settled) {
  const form = formOf(data, state);
  const curve = valuesOf(data, form);
  const allowed = allowedRows(data, state);
  const priced = state.costs.some((line) => (line.each || line.per_amount) && factorOf(line, state));
  const limited = limitsSet(data, state.limits).length > 0;
  const best = settled ? data.marks.best ?? null : leastAllowed(data, priced ? curve : aimOf(data, state.limits), allowed);
  const today = data.marks.today ?? null;
  const result = { curve, allowed, priced, limited, today, best: (priced || limited) && !data.withheld ? best : null };
  result.saving = result.best === null || today === null ? null : Number((curve[today] - curve[best]).toPrecision(11));
  result.kind = data.withheld ? "withheld" : kindOf(result);
  if (result.kind === "conflict" && state.limits.sure && allowedRows(data, { ...state, limits: { ...state.limits, sure: false } }).includes(true)) result.kind = "unsure";
  // With floors, the analyst also sees the cut that they would have with "sure" the other way.
  if (data.analyst && limitsSet(data, state.limits).some(([, kind]) => kind.floor)) {
    const limits = { ...state.limits, sure: !state.limits.sure };
    const other = settled ? data.marks[limits.sure ? "sure" : "plain"] ?? null : leastAllowed(data, priced ? curve : aimOf(data, limits), allowedRows(data, { ...state, limits }));
    if (other !== best) result.other = [limits.sure ? "95% sure of the floors" : "Floors met on this file only", other];
  }
  if (result.kind === "stay") Object.assign(result, { best: today, saving: 0 });
  result.sign = priced && curve[result.best ?? today ?? 0] < 0 ? -1 : 1; // gains are shown as profit
  const f1 = () => data.counts.tp.map((tp, n) => -tp / (data.positives + data.counts.flagged[n]));
  result.f1 = data.marks.f1 === undefined ? null : settled ? data.marks.f1 : leastAllowed(data, f1(), allowed);
  return { ...result, ...(settled ? data.answer : sentences(data, result)) };
}

function kindOf({ curve, allowed, priced, limited, today, best, saving }) {
  if (best === null) return limited ? "conflict" : "unpriced";
  if (!priced) return "limits";
  if (today === null) return "cheapest";
  if (allowed[today]) return saving > 1e-9 * Math.abs(curve[today]) ? "save" : "stay";
  return saving > 0 ? "comply" : "pay";
}
