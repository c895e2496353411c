// Today's and the recommended point on the cost curve, each named where the name hides nothing.

const boxAround = (x, y, across, down) => ({ x, y, left: x - across, right: x + across, top: y - down, bottom: y + down });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function crossesCurve(box, xs, ys) {
  for (let n = 1; n < xs.length && xs[n - 1] < box.right; n += 1) {
    if (xs[n] <= box.left) continue;
    const slope = (ys[n] - ys[n - 1]) / (xs[n] - xs[n - 1]);
    const from = xs[n - 1] < box.left ? ys[n] - slope * (xs[n] - box.left) : ys[n - 1];
    const to = xs[n] > box.right ? ys[n - 1] + slope * (box.right - xs[n - 1]) : ys[n];
    if (Math.min(from, to) < box.bottom && Math.max(from, to) > box.top) return true;
  }
  return false;
}

// The nearest free place. If the curve runs through them all, one that covers no other mark.
function placeFor(text, [x, y], xs, ys, taken, width) {
  const half = text.length * 4 + 3, aside = half + 8;
  const shifts = [[0, -18], [aside, -13], [-aside, -13], [aside + 3, 0], [-aside - 3, 0], [0, 18], [aside, 13], [-aside, 13], [0, -28], [0, -38], [0, 28], [0, -50]];
  const places = shifts
    .map(([across, down]) => boxAround(Math.min(Math.max(x + across, CHART.left + half), width - half), y + down, half, 8))
    .filter((box) => box.top >= 0 && box.bottom <= CHART.height - CHART.bottom + 4);
  const free = places.filter((box) => !taken.some((other) => overlap(box, other)));
  return free.find((box) => !crossesCurve(box, xs, ys)) ?? free[0] ?? places[0] ?? boxAround(x, y, half, 8);
}

function markers(xs, ys, placeOf, { best, today, priced, sign, baseline = "Today" }, width, captions) {
  const named = [[today, best === today ? "" : baseline, "today"], [best, best === today ? `${baseline}: keep it` : priced ? (sign < 0 ? "Most profit" : "Cheapest") : "Recommended", "best"]];
  const shown = named.filter(([index, text]) => index !== null && text);
  const taken = [...captions, ...shown.map(([index]) => boxAround(...placeOf(index), 7, 7))];
  return shown.flatMap(([index, text, kind]) => {
    const [x, y] = placeOf(index);
    const shape = kind === "best" ? `M${x} ${y - 8}l8 8l-8 8l-8 -8z` : `M${x - 5} ${y - 5}h10v10h-10z`;
    const place = placeFor(text, [x, y], xs, ys, taken, width);
    taken.push(place);
    return [svg("path", { d: shape, class: `mark ${kind}` }), svg("text", { x: place.x, y: place.y + 4.5, class: "label" }, text)];
  });
}
