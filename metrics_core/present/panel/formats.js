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
const count = (value) => (value > 1e-9 && value < 0.5 ? "<1" : fixed(value, 0));
const counted = (value, [one, many]) => `${count(value)} ${["1", "<1"].includes(count(value)) ? one : many}`;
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

// Reading a number that someone typed. This mirrors typed.py; a browser test holds the two equal.

const decimalMark = (language) => ((0.5).toLocaleString(language, { numberingSystem: "latn" }).includes(",") ? "," : ".");
const MARK = decimalMark(navigator.language.split("@")[0]);
const TYPED_FORM = String.raw`^(?:([1-9]\d{0,2}(?:@\d{3})+|[1-9]\d?(?:@\d\d)+@\d{3})|(\d*))(?:#(\d*))?(e[+-]?\d+)?$`;

// Null unless it is one finite number, perhaps with its unit or a currency sign.
function typedNumber(text, unit = "", mark = MARK) {
  let bare;
  [bare, unit] = [text, unit].map((part) => part.normalize("NFKC").toLowerCase().trim());
  if (unit && bare.endsWith(unit)) bare = bare.slice(0, -unit.length);
  else if (bare.startsWith(unit)) bare = bare.slice(unit.length);
  const edges = unit === "%" ? /^ +| +$/g : /^[ \p{Sc}]+|[ \p{Sc}]+$/gu;
  const [, sign, rest] = bare.replace(edges, "").replaceAll("\u2212", "-").match(/^([-+]?)(.*)$/s);
  bare = rest.replace(edges, "").replace(/['\u2019]/g, " ");
  const other = mark === "." ? "," : ".";
  for (const [group, point] of [[other, mark], [mark, other], [" ", mark], [" ", other]]) {
    const found = bare.match(TYPED_FORM.replaceAll("@", `[${group}]`).replace("#", `[${point}]`)) ?? [];
    const [, grouped = "", whole = "", part = "", power = ""] = found;
    if (grouped || whole || part) {
      const value = Number(`${sign}${grouped.replaceAll(group, "") || whole || 0}.${part || 0}${power}`);
      return Number.isFinite(value) ? value + 0 : null;
    }
  }
  return null;
}

const forBox = (value, mark = MARK) => plain(value).replace(".", mark);

// Spaces part the thousands, since either mark would leave the same doubt.
function readAs(value, unit = "", mark = MARK) {
  const spaced = forBox(value, mark).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "\u202f"));
  return `Read as ${spaced}${unit && !unit.startsWith("%") ? " " : ""}${unit}.`;
}
