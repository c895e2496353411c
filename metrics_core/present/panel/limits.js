// Capacity, minimum recall and minimum precision.

const PERIODS = ["day", "week", "month", "quarter", "year"];

function limitSwitch(text, isOn, body, onToggle) {
  const box = html("input", { type: "checkbox", checked: isOn });
  body.hidden = !isOn;
  box.addEventListener("change", () => {
    body.hidden = !box.checked;
    onToggle(box.checked);
  });
  return html("div", { class: "limit" }, html("label", { class: "switch" }, box, text), body);
}

function shareLimit(key, text, label, start, panel) {
  const { limits } = panel.state;
  let share = limits[key] || start;
  const set = (value) => {
    limits[key] = value;
    panel.redraw();
  };
  const control = numberControl({
    label, unit: "%", value: Number((share * 100).toPrecision(12)), scale: linearScale(100), most: 100,
    move: (value) => set((share = Number((value / 100).toPrecision(12)))),
    commit: panel.commit,
  });
  return limitSwitch(text, Boolean(limits[key]), control, (isOn) => {
    set(isOn ? share : null);
    panel.commit();
  });
}

// A capacity means nothing without its period, so it applies only once that is known.
function capacityLimit(data, panel) {
  const { limits } = panel.state;
  const [, positives, negatives] = data.rows.at(-1);
  const actions = data.words.action[1];
  let capacity = limits.capacity ?? Math.max(1, Math.round(twoFigures(positives)));
  const known = limits.volume != null ? limits.period || "period" : limits.capacity != null ? "file" : "";
  const periods = [...new Set([...PERIODS, ...(known && known !== "file" ? [known] : [])])];
  const period = html("select", {}, choices([["", "Choose…"], ["file", "this whole file"], ...periods.map((name) => [name, `each ${name}`])], known));
  const volume = html("input", { type: "text", inputmode: "decimal", value: limits.volume == null ? "" : plain(limits.volume) });
  const question = html("span");
  const volumeRow = html("label", {}, question, volume);
  const waiting = html("p", { class: "problem", role: "status" });
  let isOn = limits.capacity != null;

  function ready() {
    const perPeriod = !["", "file"].includes(period.value);
    const cases = typedNumber(volume.value);
    const valid = cases > 0 && cases < data.bounds.value;
    volumeRow.hidden = !perPeriod;
    setText(question, `How many ${data.words.case[1]} does that ${period.value} have?`);
    const missing = !period.value ? "what period it is for" : perPeriod && !valid ? "how many there are" : "";
    setText(waiting, missing && `The capacity applies once you say ${missing}.`);
    return missing ? null : { volume: perPeriod ? cases : null, period: perPeriod ? period.value : "" };
  }

  function apply() {
    const answer = ready();
    Object.assign(limits, isOn && answer ? { ...answer, capacity } : { capacity: null });
    panel.redraw();
  }

  const settle = () => {
    apply();
    panel.commit();
  };
  period.addEventListener("change", () => {
    volume.value = ""; // a month's volume must not pass for a week's
    settle();
  });
  volume.addEventListener("change", settle);
  const whole = ratioScale(capacity || 1);
  const control = numberControl({
    label: "Capacity", unit: actions, value: capacity, most: data.bounds.value,
    scale: { ...whole, value: (position) => Math.min(Math.round(whole.value(position)), Math.ceil(positives + negatives)) },
    move(value) {
      capacity = value;
      apply();
    },
    commit: panel.commit,
  });
  ready();
  const body = html("div", {}, control, html("div", { class: "editor" }, html("label", {}, "That is for", period), volumeRow), waiting);
  return limitSwitch(`We can only do so many ${actions}`, isOn, body, (checked) => {
    isOn = checked;
    settle();
  });
}

function limitControls(data, panel) {
  return html("fieldset", { class: "limits" }, html("legend", {}, "Limits"),
    capacityLimit(data, panel),
    shareLimit("min_recall", `We must catch a set share of ${data.words.positive[1]} (recall)`, "Minimum recall", 0.95, panel),
    shareLimit("min_precision", "A set share of flags must be right (precision)", "Minimum precision", 0.25, panel));
}
