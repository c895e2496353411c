// Mounts the live panel, and turns the reader's numbers into a proposal file.

(() => {
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const preview = [...byId("panel").childNodes];
  const panel = mountPanel(byId("panel"), ({ costs }) => {
    byId("changed").hidden = JSON.stringify(costs) === JSON.stringify(data.costs);
    byId("by-hand").hidden = true;
    say("");
  });
  let revision = 0;
  panel.update({ ...data, revision });
  // Only now, so that a browser that cannot run the panel still shows the answer.
  preview.forEach((node) => node.remove());
  byId("proposal").hidden = false;

  byId("reset").addEventListener("click", () => {
    panel.update({ ...data, revision: ++revision });
    byId("changed").hidden = true;
  });

  function say(text) {
    byId("said").textContent = text;
  }

  function proposal() {
    const name = byId("name").value.trim();
    const { costs } = panel.state;
    const mistyped = byId("panel").querySelector("[aria-invalid=true]");
    const [problem, control] = [
      mistyped && ["One of the numbers above could not be read. Correct it first.", mistyped],
      !costs.length && ["Add at least one cost first.", byId("panel").querySelector(".add")],
      !name && ["Give your name or department first.", byId("name")],
    ].find(Boolean) ?? [];
    if (!problem) return JSON.stringify({ format: data.format, name, reason: byId("reason").value.trim(), costs });
    say(problem);
    control.focus();
    return null;
  }

  byId("save").addEventListener("click", () => {
    const text = proposal();
    if (!text) return;
    const who = byId("name").value.match(/[\p{L}\p{N}]+/gu) ?? [];
    const download = `${["proposal", ...who].join("-").slice(0, 60)}.json`;
    html("a", { href: URL.createObjectURL(new Blob([text], { type: "application/json" })), download }).click();
    say(`Look for ${download} in your downloads, and attach it to your reply.`);
  });

  byId("copy").addEventListener("click", async () => {
    const text = proposal();
    if (!text) return;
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
