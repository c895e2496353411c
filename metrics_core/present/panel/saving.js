// Saves any chart as a titled picture on white, whatever the page's theme. Nothing leaves the browser.

const INK = "#1c2530", TYPEFACE = "Arial, Helvetica, sans-serif";

// A Plotly chart is drawn afresh, at a size for a slide and with its key.
async function plotlyPicture(chart) {
  const { data, layout } = structuredClone({ data: chart.data, layout: chart.layout });
  const ruled = { gridcolor: "#dfe3e8", zerolinecolor: "#dfe3e8" };
  const plain = { template: { layout: { xaxis: ruled, yaxis: ruled } }, font: { color: INK, family: TYPEFACE, size: 14 }, paper_bgcolor: "white", plot_bgcolor: "white" };
  const [width, height] = [800, Math.max(440, layout.height ?? 0)];
  const key = layout.meta?.key ? { showlegend: true } : {};
  const image = await Plotly.toImage({ data, layout: { ...layout, ...plain, ...key, width, height } }, { format: "svg", width, height, imageDataOnly: true });
  return new DOMParser().parseFromString(image, "image/svg+xml").documentElement;
}

// A chart of our own is copied, with what the style sheets gave each part.
function drawnPicture(chart) {
  const copy = chart.cloneNode(true), parts = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((part, n) => {
    const style = getComputedStyle(part);
    for (const name of ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "paint-order", "font-size", "font-weight", "text-anchor", "opacity"]) {
      parts[n].style.setProperty(name, style.getPropertyValue(name));
    }
    if (part.matches("text")) parts[n].style.fill = INK;
    if (part.matches(".mark, .label") && style.stroke !== "none") parts[n].style.stroke = "white";
  });
  const { width, height } = chart.viewBox.baseVal;
  return filled(copy, { width: 800, height: Math.round((800 * height) / width) }, []);
}

function titled(picture, title) {
  const lines = title.match(/\S.{0,74}(?=\s|$)|\S{1,75}/gu) ?? [];
  const top = 24 + 24 * lines.length, [width, height] = [+picture.getAttribute("width") + 32, +picture.getAttribute("height") + top + 12];
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": TYPEFACE },
    svg("title", {}, title), svg("rect", { width, height, fill: "white" }),
    lines.map((line, n) => svg("text", { x: 16, y: 32 + 24 * n, fill: INK, "font-size": 18, "font-weight": 700 }, line)),
    filled(picture, { x: 16, y: top }, []));
}

async function saveChart(chart, title, format) {
  const picture = titled(chart.data ? await plotlyPicture(chart) : drawnPicture(chart), title);
  const source = new XMLSerializer().serializeToString(picture);
  let file = new Blob([source], { type: "image/svg+xml" });
  if (format === "png") {
    const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
    await image.decode();
    const canvas = html("canvas", { width: image.width * 3, height: image.height * 3 });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((done) => canvas.toBlob(done));
  }
  const name = (title.match(/[\p{L}\p{N}]+/gu) ?? ["chart"]).join("-").toLowerCase().slice(0, 60);
  html("a", { href: URL.createObjectURL(file), download: `${name}.${format}` }).click();
}

// `find` gives the chart and its title as they are at the click.
const saveButtons = (find) => html("p", { class: "td-save" }, "Save as ", ["svg", "png"].map((format) =>
  html("button", { type: "button", onclick: () => saveChart(...find(), format) }, format.toUpperCase())));
