// A slider for the threshold in view. Python has worked out the page at every stop, so while it is
// dragged this only puts that stop's words and figures in place. On release Python draws the page.

function preview({ answer, measures = [], charts = {} }) {
  const page = document.querySelector("[data-testid=stMain]");
  const headline = page.querySelector(".td-answer");
  headline.style.minHeight = `${headline.offsetHeight}px`; // so that the slider below does not bob
  if (answer) setText(headline, answer);
  measures.forEach((texts, n) => {
    const parts = page.querySelectorAll(".td-measure")[n]?.querySelectorAll(".td-live") ?? [];
    parts.forEach((part, place) => setText(part, texts[place]));
  });
  for (const [key, change] of Object.entries(charts)) {
    const chart = page.querySelector(`.st-key-${key} .js-plotly-plot`);
    if (chart?.data) Plotly.update(chart, ...structuredClone(change));
  }
}

function mountSlider(root, onChange) {
  const slider = html("input", { type: "range", min: 0, step: 1, disabled: true }), name = html("span"), value = html("b");
  const frame = html("div", { class: "td-panel" }, html("p", { class: "spread" }, name, value), slider);
  root.append(frame);
  let latest, stops, held = false, queued = false, timer, wait = 0, sent = null;

  function say(label) {
    setText(value, label);
    slider.setAttribute("aria-valuetext", label);
  }

  slider.addEventListener("input", () => {
    say(stops[slider.value].label);
    if (!queued) requestAnimationFrame(() => ((queued = false), preview(stops[slider.value])));
    queued = true;
  });
  slider.addEventListener("pointerdown", () => ([held, wait] = [true, 0]));
  // Arrow keys release on every press, so a short wait makes one message of many.
  slider.addEventListener("keydown", () => (wait = 120));
  for (const end of ["pointerup", "pointercancel"]) slider.addEventListener(end, () => (held = false));
  slider.addEventListener("change", () => {
    clearTimeout(timer);
    const edits = { cut: stops[slider.value].cut, turn: (sent = Math.random()) };
    timer = setTimeout(() => onChange(edits), wait);
  });

  return {
    async update(given) {
      latest = given;
      const packed = new Blob([Uint8Array.from(atob(given.stops), (letter) => letter.charCodeAt(0))]);
      const unpacked = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json();
      // An answer to an earlier move must not pull the slider back.
      if (given !== latest || held || (sent !== null && given.turn !== sent)) return;
      [stops, sent] = [unpacked, null];
      frame.style.setProperty("--main", given.colour);
      setText(name, given.label);
      filled(slider, { max: stops.length - 1, "aria-label": given.label }, []).value = given.position;
      slider.disabled = false;
      say(given.shown);
    },
  };
}
