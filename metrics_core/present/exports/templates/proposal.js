// Mounts the live panel, and turns the reader's numbers into a proposal: a file, or a message.

(() => {
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const preview = [...byId("panel").childNodes];
  const compare = ({ costs, assumptions }) => (byId("changed").hidden = JSON.stringify([costs, assumptions]) === JSON.stringify([data.costs, data.assumptions]));
  const panel = mountPanel(byId("panel"), (state) => {
    compare(state);
    outdated();
  });

  // The tab keeps what was typed, for this report alone. A mail program's preview may forbid that.
  const slot = JSON.stringify([document.title, data.whole, data.costs, data.assumptions]);
  let kept = null, revision = 0;
  try {
    kept = JSON.parse(sessionStorage.getItem(slot));
    addEventListener("pagehide", () => {
      const { costs, assumptions } = panel.state;
      sessionStorage.setItem(slot, JSON.stringify({ typed: { costs, assumptions }, name: byId("name").value, reason: byId("reason").value }));
    });
  } catch {}
  panel.update({ ...data, revision, typed: kept?.typed });
  compare(panel.state);
  for (const id of ["name", "reason"]) byId(id).value = kept?.[id] ?? "";

  const shapes = Object.entries({ [data.baseline.label]: "■", Recommended: "◆" }).filter(([name]) => document.querySelector(".key")?.textContent.includes(name));
  for (const chart of document.querySelectorAll("figure > svg")) {
    const key = chart.closest(".curves") && shapes.length ? ` (${shapes.map(([name, shape]) => `${shape} ${name}`).join(", ")})` : "";
    chart.after(saveButtons(() => [chart, (chart.parentNode.querySelector("figcaption")?.textContent ?? document.title) + key]));
  }
  // Only now, so that a browser that cannot run the panel still shows the answer.
  preview.forEach((node) => node.remove());
  byId("proposal").hidden = false;

  byId("reset").addEventListener("click", () => {
    panel.update({ ...data, revision: ++revision });
    byId("changed").hidden = true;
    outdated();
  });

  function say(text) {
    byId("said").textContent = text;
  }

  function proposal() {
    const name = byId("name").value.trim();
    const { costs, assumptions = [] } = panel.state;
    const { reference, actions = [] } = data.reply;
    const mistyped = byId("panel").querySelector("[aria-invalid=true]");
    const [problem, control] = [
      mistyped && ["One of the numbers above could not be read. Correct it first.", mistyped],
      !costs.length && ["Add at least one cost first.", byId("panel").querySelector(".add")],
      !name && ["Give your name or department first.", byId("name")],
    ].find(Boolean) ?? [];
    const newer = { ...(assumptions.length && { assumptions }), ...(actions.length && { actions }) };
    if (!problem) return { format: data.format, reference, name, reason: byId("reason").value.trim(), costs, ...newer };
    say(problem);
    control.focus();
    return null;
  }

  // reply.py reads this back. The costs are numbered so that a lost one is noticed.
  function message({ reference, name, reason, costs, assumptions = [] }) {
    const values = assumptions.map((entry, n) => `Assumption ${n + 1} of ${assumptions.length}: ${lineSentence(data, entry)}.`);
    const lines = costs.map((line, n) => `Cost ${n + 1} of ${costs.length}${line.name && `, ${line.name}`}: ${lineSentence(data, line)}.`);
    return [data.reply.opening, reference && `Reference: ${reference}`, `Name: ${name}`, ...values, ...lines, reason && `Reason: ${reason}`, data.reply.closing].filter(Boolean).join("\n");
  }

  // A message that is out of date must not stay there to be copied.
  function outdated() {
    byId("by-hand").hidden = true;
    say("");
  }
  for (const id of ["name", "reason"]) byId(id).addEventListener("input", outdated);

  byId("save").addEventListener("click", () => {
    const theirs = proposal();
    if (!theirs) return;
    const who = byId("name").value.match(/[\p{L}\p{N}]+/gu) ?? [];
    const download = `${["proposal", ...who].join("-").slice(0, 60)}.json`;
    html("a", { href: URL.createObjectURL(new Blob([JSON.stringify(theirs)], { type: "application/json" })), download }).click();
    say(`Look for ${download} in your downloads, and attach it to your reply.`);
  });

  byId("copy").addEventListener("click", async () => {
    const theirs = proposal();
    if (!theirs) return;
    const text = message(theirs);
    byId("copied").value = text;
    byId("by-hand").hidden = false;
    byId("copied").select();
    try {
      await navigator.clipboard.writeText(text);
      say("Copied. Paste it into your reply.");
    } catch {
      say("Copy the selected text below, and paste it into your reply.");
    }
  });
})();
