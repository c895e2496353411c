// Draws the Plotly figures in the page's own colours.

const figures = JSON.parse(document.getElementById("data").textContent);
const boxes = document.querySelectorAll("#charts [role=img]");

function drawAll() {
  const { color, fontFamily } = getComputedStyle(document.body);
  const ruled = { gridcolor: "rgba(128,138,150,0.3)" };
  const layout = {
    font: { color, family: fontFamily },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    xaxis: ruled,
    yaxis: ruled,
  };
  figures.forEach((figure, n) => {
    const own = { ...structuredClone(figure.layout), template: { layout }, width: boxes[n].clientWidth };
    Plotly.newPlot(boxes[n], figure.data, own, { displayModeBar: false });
  });
}

document.getElementById("no-charts").remove();
document.getElementById("charts").hidden = false;
drawAll();
for (const box of boxes) box.after(saveButtons(() => [box, box.getAttribute("aria-label")]));
addEventListener("resize", drawAll);
for (const query of ["print", "(prefers-color-scheme: dark)"]) matchMedia(query).addEventListener("change", drawAll);
