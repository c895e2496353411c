// The limits that are set, and one list to add another.
//
// A capacity or a budget means nothing without its period, so it applies only once that is known.
// Until then it waits in `panel.pending`, which outlasts any rebuilding of the controls.

const PERIODS = ["day", "week", "month", "quarter", "year"];
const TOTALS = ["capacity", "budget"];

// "" while it is not known, "file", or the name of a period.
const periodOf = ({ state: { limits }, pending }) =>
  pending.period ?? (limits.volume != null ? limits.period || "period" : TOTALS.some((key) => limits[key] != null) ? "file" : "");

function settleTotals(panel) {
  const { state: { limits }, pending } = panel;
  const period = periodOf(panel), volume = period === "file" ? null : pending.volume ?? (pending.period ? null : limits.volume);
  const waiting = TOTALS.filter((key) => pending[key] != null || limits[key] != null);
  const ready = period === "file" || volume != null;
  for (const key of waiting) {
    const value = pending[key] ?? limits[key];
    [limits[key], pending[key]] = ready ? [value, null] : [null, value];
  }
  if (ready) {
    Object.assign(limits, { volume, period: period === "file" ? "" : period });
    [pending.period, pending.volume] = [null, null];
  } else pending.period = period;
  panel.redraw();
}

function periodControls(data, panel) {
  const { state: { limits }, pending } = panel;
  const known = periodOf(panel);
  const periods = [...new Set([...PERIODS, ...(known && known !== "file" ? [known] : [])])];
  const period = html("select", {}, choices([["", "Choose…"], ["file", "this whole file"], ...periods.map((name) => [name, `each ${name}`])], known));
  const volume = html("input", { type: "text", inputmode: "decimal", value: pending.period || limits.volume == null ? pending.typed ?? "" : forBox(limits.volume) });
  const question = html("span"), said = html("p", { class: "quiet" }), waiting = html("p", { class: "problem", role: "status" });
  const volumeRow = html("label", {}, question, volume);
  function show() {
    const name = period.value, perPeriod = !["", "file"].includes(name), cases = typedNumber(volume.value);
    volumeRow.hidden = !perPeriod;
    setText(question, `How many ${data.words.case[1]} does that ${name} have?`);
    const fromFile = data.volumes?.[name] === cases ? ", as in the file's dates" : "";
    setText(said, perPeriod && cases > 0 ? `${readAs(cases, data.words.case[1]).slice(0, -1)} each ${name}${fromFile}.` : "");
    const missing = !name ? "what period it is for" : perPeriod && !(cases > 0 && cases < data.bounds.value) ? "how many there are" : "";
    const what = TOTALS.filter((key) => pending[key] != null || limits[key] != null);
    setText(waiting, missing && `The ${what.join(" and the ")} ${what.length > 1 ? "apply" : "applies"} once you say ${missing}.`);
    return missing ? null : cases;
  }
  function apply() {
    Object.assign(pending, { period: period.value, volume: show(), typed: volume.value });
    settleTotals(panel);
    panel.commit();
  }
  period.addEventListener("change", () => {
    // A month's volume must not pass for a week's.
    volume.value = data.volumes?.[period.value] ? forBox(data.volumes[period.value]) : "";
    apply();
  });
  volume.addEventListener("input", show);
  volume.addEventListener("change", apply);
  show();
  return html("div", { class: "editor" }, html("label", {}, "That is for", period), volumeRow, said, waiting);
}

function limitControl(data, key, panel) {
  const { state: { limits }, pending } = panel;
  const kind = data.limitKinds[key], isTotal = TOTALS.includes(key), cases = data.positives + data.negatives;
  const now = () => limits[key] ?? pending[key];
  const percent = (share) => Number(((kind.rest ? 1 - share : share) * 100).toPrecision(12));
  const ratio = ratioScale(now() || 1);
  const control = numberControl({
    label: { capacity: "Capacity", budget: "Budget" }[key] ?? kind.name,
    unit: { capacity: data.words.action[1], budget: data.unit }[key] ?? "%",
    value: isTotal ? now() : percent(now()),
    most: isTotal ? data.bounds.value : 100,
    scale: !isTotal ? linearScale(100) : key === "budget" ? ratio : { ...ratio, value: (position) => Math.min(Math.round(ratio.value(position)), Math.ceil(cases)) },
    move(value) {
      if (isTotal) (limits[key] == null ? pending : limits)[key] = value;
      else limits[key] = Number((kind.rest ? 1 - value / 100 : value / 100).toFixed(12));
      panel.redraw();
    },
    commit: panel.commit,
  });
  function remove() {
    limits[key] = pending[key] = null;
    if (!TOTALS.some((other) => pending[other] != null)) pending.period = pending.volume = pending.typed = null;
    limits.sure ||= !limitsSet(data, limits).some(([, other]) => other.floor);
    panel.rebuild(null, ".add-limit");
  }
  const sentence = html("strong");
  return {
    node: html("div", { class: "limit", "data-limit": key },
      html("div", { class: "spread" }, sentence, html("button", { type: "button", class: "link", "aria-label": `Remove the limit: ${kind.name}`, onclick: remove }, "Remove")), control),
    show() {
      const value = key === "capacity" ? counted(now(), data.words.action) : key === "budget" ? money(now(), data.unit) : `${plain(percent(now()))}%`;
      const { clause } = panel.data.limitKinds[key];
      setText(sentence, capital((limits[key] == null ? clause.replace(panel.data.scope, "") : clause).replace("{value}", () => value)));
    },
  };
}

const hasLimit = ({ state, pending }, key) => state.limits[key] != null || pending[key] != null;

function limitControls(data, panel) {
  const { limits } = panel.state;
  const keys = Object.keys(data.limitKinds).filter((key) => hasLimit(panel, key));
  const parts = keys.map((key) => limitControl(data, key, panel));
  const totals = keys.filter((key) => TOTALS.includes(key)).length;
  const sure = html("input", { type: "checkbox", checked: limits.sure });
  sure.addEventListener("change", () => {
    limits.sure = sure.checked;
    panel.redraw();
    panel.commit();
  });
  const nodes = parts.map((part) => part.node);
  if (totals) nodes.splice(totals, 0, periodControls(data, panel));
  if (keys.some((key) => data.limitKinds[key].floor)) nodes.push(html("label", { class: "switch" }, sure, "And be 95% sure of that on new cases"));
  return { parts, nodes: keys.length ? [html("fieldset", { class: "limits" }, html("legend", {}, "Limits"), nodes)] : [] };
}

function addLimitList(data, panel) {
  const { state, pending } = panel;
  function add({ target: { value: key } }) {
    const spent = valueAt(data, formOf(data, state, spending(state)), panel.data.marks.best ?? data.marks.all);
    const start = { capacity: Math.round(twoFigures(data.positives)), budget: twoFigures(spent) }[key];
    if (start === undefined) state.limits[key] = data.limitKinds[key].usual;
    else {
      pending.period = periodOf(panel) || "";
      if (state.limits.volume != null && pending.period === (state.limits.period || "period")) pending.volume = state.limits.volume;
      pending[key] = Math.max(1, start);
      settleTotals(panel);
    }
    panel.rebuild(null, `[data-limit=${key}] [type=text]`);
  }
  const open = Object.entries(data.limitKinds).filter(([key]) => !hasLimit(panel, key) && (key !== "budget" || spending(state).length));
  return open.length > 0 && html("select", { class: "add-limit", "aria-label": "Add a limit", onchange: add }, choices([["", "Add a limit"], ...open.map(([key, { name }]) => [key, name])], ""));
}
