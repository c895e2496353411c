// The limits that are set, and one list to add another. Each follows from its row in scenario/limits.py.

function limitControl(data, key, panel) {
  const { limits } = panel.state;
  const kind = data.limitKinds[key], isTotal = kind.unit !== "share";
  const percent = (share) => Number(((kind.rest ? 1 - share : share) * 100).toPrecision(12));
  const ratio = ratioScale(limits[key] || 1);
  const cases = () => Math.ceil(panel.data.positives + panel.data.negatives);
  const control = numberControl({
    label: isTotal ? kind.label : kind.name,
    unit: { cases: data.words.action[1], money: data.unit, share: "%" }[kind.unit],
    value: isTotal ? limits[key] : percent(limits[key]),
    most: isTotal ? data.bounds.value : 100,
    scale: { cases: { ...ratio, value: (position) => Math.min(Math.round(ratio.value(position)), cases()) }, money: ratio, share: linearScale(100) }[kind.unit],
    noMinus: "Type it without a minus.",
    move(value) {
      limits[key] = isTotal ? value : Number((kind.rest ? 1 - value / 100 : value / 100).toFixed(12));
      panel.redraw();
    },
    commit: panel.commit,
  });
  function remove() {
    limits[key] = null;
    limits.sure ||= !limitsSet(data, limits).some(([, other]) => other.floor);
    panel.rebuild(null, ".add-limit");
  }
  const sentence = html("strong");
  return {
    node: html("div", { class: "limit", "data-limit": key },
      html("div", { class: "spread" }, sentence, html("button", { type: "button", class: "link", "aria-label": `Remove the limit: ${kind.name}`, onclick: remove }, "Remove")), control),
    show() {
      const { words, unit, limitKinds } = panel.data;
      const value = { cases: counted(limits[key], words.action), money: money(limits[key], unit), share: `${plain(percent(limits[key]))}%` }[kind.unit];
      setText(sentence, capital(limitKinds[key].clause.replace("{value}", () => value)));
      control.setUnit({ cases: words.action[1], money: unit, share: "%" }[kind.unit]);
    },
  };
}

function limitControls(data, panel) {
  const { limits } = panel.state;
  const keys = Object.keys(data.limitKinds).filter((key) => limits[key] != null);
  const parts = keys.map((key) => limitControl(data, key, panel));
  const sure = html("input", { type: "checkbox", checked: limits.sure });
  sure.addEventListener("change", () => {
    limits.sure = sure.checked;
    panel.redraw();
    panel.commit();
  });
  const nodes = parts.map((part) => part.node);
  if (keys.some((key) => data.limitKinds[key].floor)) nodes.push(html("label", { class: "switch" }, sure, "And be 95% sure of that on new cases"));
  return { parts, nodes: keys.length ? [html("fieldset", { class: "limits" }, html("legend", {}, "Limits"), nodes)] : [] };
}

function addLimitList(data, panel) {
  const { state } = panel;
  function add({ target: { value: key } }) {
    const now = panel.data, { unit, usual, inside } = now.limitKinds[key];
    const total = valueAt(now, unit === "money" ? formOf(now, state, spending(state)) : inside, now.marks.best ?? now.marks.all);
    // A total starts at about what the rule uses now, so that adding it changes little by itself.
    state.limits[key] = unit === "share" ? usual : Math.max(1, Math.round(twoFigures(total)));
    panel.rebuild(null, `[data-limit=${key}] [type=text]`);
  }
  const open = Object.entries(data.limitKinds).filter(([key, { unit }]) => state.limits[key] == null && (unit !== "money" || spending(state).length));
  return open.length > 0 && html("select", { class: "add-limit", "aria-label": "Add a limit", onchange: add }, choices([["", "Add a limit"], ...open.map(([key, { name }]) => [key, name])], ""));
}
