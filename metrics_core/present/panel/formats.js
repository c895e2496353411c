// Numbers as people write them. These mirror formats.py; a browser test holds the two equal.

const FORMATTERS = new Map();

// Making a formatter takes far longer than using one, and a drag needs dozens on each frame.
function written(value, options) {
  const key = JSON.stringify(options);
  if (!FORMATTERS.has(key)) FORMATTERS.set(key, new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options }));
  return FORMATTERS.get(key).format(value.toPrecision(15));
}

const fixed = (value, places) => written(value, { minimumFractionDigits: places, maximumFractionDigits: places });
const plain = (value) => written(value, { maximumSignificantDigits: 15, useGrouping: false });
const twoFigures = (value) => Number(written(value, { maximumSignificantDigits: 2, useGrouping: false }));
const count = (value) => (Math.abs(value) < 10 ? fixed(value, 1).replace(/\.0$/, "") : fixed(value, 0));
const counted = (value, [one, many]) => `${count(value)} ${count(value) === "1" ? one : many}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, key) => values[key]);

function withUnit(text, unit) {
  if (!unit) return text;
  if (/\p{L}$/u.test(unit)) return `${text} ${unit}`;
  return text.startsWith("-") ? `-${unit}${text.slice(1)}` : unit + text;
}

function money(value, unit, exact = false) {
  if (value && Math.abs(value) < 0.1) return withUnit(plain(twoFigures(value)), unit);
  const text = fixed(value, exact || Math.abs(value) < 100 ? 2 : 0);
  return withUnit(exact ? text : text.replace(/\.00$/, ""), unit);
}

const about = (value, unit) => money(twoFigures(value), unit);

function price(value, unit) {
  const text = written(value, { maximumSignificantDigits: 15 });
  return withUnit(/\.\d$/.test(text) ? `${text}0` : text, unit);
}

// What someone typed, or null. "1,200" is twelve hundred and "3,5" is three and a half; the
// sentence above the box shows at once which was understood.
function typedNumber(text) {
  let bare = text.replace(/[\s%\p{Sc}]/gu, "");
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare)) bare = bare.replaceAll(",", "");
  else if (/^\d{1,3}(\.\d{3})+,\d+$/.test(bare)) bare = bare.replaceAll(".", "");
  bare = bare.replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(bare) ? Number(bare) : null;
}
