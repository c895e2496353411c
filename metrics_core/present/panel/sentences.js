// The sentences of words/verdict.py and words/cost_lines.py. A browser test holds the two equal.

const isAssumption = (part) => "value" in part;
const idOf = (part) => (isAssumption(part) ? `assumption:${part.name}` : part.id);
const factorsOf = (line) => [...(line.times ?? []), ...(line.unless ?? [])];
const onlyCombines = (line) => factorsOf(line).length > 0 && Math.abs(line.each) + Math.abs(line.per_amount) === 1 && !(line.each && line.per_amount);
const asShare = (rate) => `${plain(Number((rate * 100).toPrecision(12)))}%`;
// With two actions, a line that names neither is for the first alone, and says so.
const subjectOf = (data, line) => (data.subjects[line.action ?? (data.actions.length === 2 ? data.actions[0] : "")] ?? data.subjects[""])[line.on];
const lineTitle = (data, line) => line.name || capital(subjectOf(data, line).replace(/^\S+ /, ""));

function lineSentence(data, line) {
  if (isAssumption(line)) return `“${line.name}” is ${line.is_rate ? asShare(line.value) : price(line.value, data.unit)}`;
  const whole = line.column ? `its “${line.column}”` : "its amount";
  const rate = Math.abs(line.per_amount);
  const factors = [...(line.times ?? []).map((name) => `“${name}”`), ...(line.unless ?? []).map((name) => `(1 − “${name}”)`)];
  const each = onlyCombines(line) && line.each && line.times?.length ? factors.shift() : price(Math.abs(line.each), data.unit);
  const figures = [[line.per_amount, rate === 1 ? whole : `${asShare(rate)} of ${whole}`], [line.each, each]];
  const phrases = [["costs", 1], ["gains", -1]].flatMap(([verb, sign]) => {
    const parts = figures.filter(([value]) => value * sign > 0).map(([, text]) => text);
    return parts.length ? [`${verb} ${parts.join(" plus ")}`] : [];
  });
  const times = (factors.length && line.each && line.per_amount ? ", all" : "") + factors.map((factor) => ` × ${factor}`).join("");
  return `${subjectOf(data, line)} ${phrases.length ? phrases.join(" and ") + times : "costs nothing"}`;
}

function acts(data, index) {
  const { templates, words, counts, actions } = data;
  const values = { verb: words.action[0], flagged: counted(counts.first[index], words.case), stronger: actions[1], more: count(counts.second[index]) };
  if (!data.automates) return fill(actions.length === 2 ? templates.two : templates.one, values);
  const [automated, referred] = [counts.tn[index] + counts.fn[index], counts.flagged[index]];
  if (automated <= 1e-9 * referred) return fill(templates.all, values);
  const shares = { share: percentOf(automated / (automated + referred), 0), accuracy: percentOf(counts.tn[index] / automated) };
  return fill(templates.one, { ...shares, cases: words.case[1], rest: count(referred) });
}

function sentences(data, { kind, curve, today, best, saving }) {
  const { templates, words, unit, counts } = data;
  if (best === null) return { headline: templates[kind], outcome: "" };
  const [tp, fp, fn] = ["tp", "fp", "fn"].map((cell) => counts[cell][best]);
  const two = data.actions.length === 2;
  const acting = today !== null && counts.flagged[today] > 0;
  const changes = acting && count(counts.tp[today]) !== count(tp) && !(kind === "limits" && data.assumed);
  const size = about(Math.abs(saving ?? 0), unit);
  const gain = templates[curve[best] >= 0 ? "saves" : today !== null && curve[today] ? "earns" : "profits"];
  const values = {
    act: acts(data, best),
    Act: capital(acts(data, best)),
    than: acting && !two ? fill(templates.than, { today: count(counts.flagged[today]) }) : "",
    comma: two ? "," : "",
    scope: data.scope,
    assumed: data.assumed,
    baseline: data.baseline.rule,
    unbeaten: templates[data.rows[data.marks.best]?.[0] === "per case" ? "no_per_case" : data.hasScore ? "no_threshold" : "no_other"],
    saving: size,
    gain: fill(gain, { saving: size, s: "" }),
    gains: fill(gain, { saving: size, s: "s" }),
    result: `a ${curve[best] < 0 ? "profit" : "cost"} of about ${about(Math.abs(curve[best]), unit)}`,
    tp: count(tp),
    fn: count(fn),
    fp: counted(fp, words.negative),
    positives: counted(tp + fn, words.positive),
    instead: changes ? fill(templates.instead, { today_tp: count(counts.tp[today]) }) : "",
  };
  return { headline: fill(templates[kind], values), outcome: fill(templates.outcome, values) };
}

function ruleSentence(data, { best, kind }, settled) {
  if (best === null || !data.hasScore || best === data.marks.none || best === data.marks.all) return "";
  if (settled) return `The rule: ${data.rule}.`;
  const label = kind === "stay" ? data.today : data.rows[best][0];
  if (data.statement && label === "per case") return `This is the best of ${data.statement}. For other figures, the analyst may find a much better one.`;
  if (data.statement) return `This is the best of ${data.statement}: ${label}.`;
  return best < data.choosable ? `The rule: ${data.ruleAround.join(label)}.` : "";
}
