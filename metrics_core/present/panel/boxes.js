// Text boxes. What is typed counts at once, so Enter, Tab and a click elsewhere all do the same.
// While a box holds something that cannot be used, the value from before that edit counts.

/* global html, setText, MARK, typedNumber, forBox, readAs, count */
/* exported numberBox, nameBox, labelledRow */

/**
 * @typedef {number | string | null} Entry a number, one of a box's names, or null for an empty box
 * @typedef {{value?: Entry, problem?: string, readings?: number[]}} Understood
 * @typedef {(wait?: number) => void} Commit sends the state, after waiting some milliseconds for more
 */

const TYPING_PAUSE = 400;
const OTHER_MARK = MARK === "." ? "," : ".";
const LONE_MARK = /^\D*[1-9]\d{0,2}([.,])\d{3}\D*$/;

// Someone who wrote 12,50 in an English browser may not mean 1,200 as that language does.
let usesOtherMark = false;

/**
 * Text that has one reading only, whatever the language.
 * @param {number} value
 */
function unambiguous(value) {
  const text = forBox(value);
  return LONE_MARK.test(text) ? `${text}0` : text;
}

/**
 * A box for one number or, given `names`, for one of those instead.
 * @param {object} options
 * @param {Entry} options.value
 * @param {(value: any) => void} options.move is called with each value that comes to count
 * @param {Commit} options.commit
 * @param {string} [options.unit] may be typed beside the number
 * @param {number} [options.least]
 * @param {number} options.most
 * @param {boolean} [options.optional] whether it may be empty
 * @param {boolean} [options.positive] whether zero is refused
 * @param {string[]} [options.names]
 * @param {string} [options.noMinus]
 * @param {boolean} [options.echo] whether to say how every number was read, and not only a doubtful one
 */
function numberBox({ value, move, commit, unit = "", least = 0, most, optional = false, positive = false, names = [], noMinus = "Type it without a minus.", echo = true }) {
  const box = html("input", { type: "text", inputmode: names.length ? "text" : "decimal", autocomplete: "off" });
  const problem = html("p", { class: "problem", role: "alert" });
  const reading = html("p", { class: "quiet reading", role: "status" });
  const sign = unit.startsWith("%") ? "%" : unit;
  let counted = value, before = value, shown = "";

  /** @param {Entry} entry */
  const written = (entry) => (typeof entry === "number" ? forBox(entry) : entry ?? "");

  /** @returns {Understood} */
  function understand() {
    const text = box.value.trim();
    if (text === shown && typeof before === "number") return { value: typedNumber(text, sign) };
    if (!text) return optional ? { value: null } : { problem: "Type a number." };
    const name = names.find((other) => other === text) ?? names.find((other) => other.toLowerCase() === text.toLowerCase());
    if (name) return { value: name };
    const number = typedNumber(text, sign);
    if (least >= 0 && /^[-−]/.test(text)) return { problem: noMinus };
    if (number === null) return { problem: `That is not a number${names.length ? " or a name from the list" : ""}. Type one such as 3${MARK}50.` };
    const mark = text.match(LONE_MARK)?.[1];
    const readings = [number, ...(mark ? [typedNumber(text, sign, OTHER_MARK)] : [])].filter((one) => one !== null && one >= least && one <= most);
    if (!readings.length) return { problem: number > most ? `That is too large: the most is ${count(most)}.` : noMinus };
    if (positive && !number) return { problem: "It must be above zero." };
    if (readings.length === 1) return { value: readings[0] };
    // The language's own way of writing thousands is taken, with the other reading on offer.
    return mark === MARK || usesOtherMark ? { problem: "Which do you mean?", readings } : { value: number, readings: readings.slice(1) };
  }

  /** @param {number} meant */
  function offer(meant) {
    function choose() {
      box.value = unambiguous(meant);
      typed();
      commit();
      box.focus();
    }
    return html("button", { type: "button", class: "meant", onclick: choose }, readAs(meant).slice("Read as ".length, -1));
  }

  // A complaint shows while typing: one that appeared on leaving would move the button being tapped.
  function typed() {
    const found = understand();
    const next = found.value === undefined ? before : found.value;
    const offers = (found.readings ?? []).map(offer);
    const meanwhile = before === null ? "" : ` Until then, ${written(before)} counts.`;
    box.setAttribute("aria-invalid", String(Boolean(found.problem)));
    problem.replaceChildren(...(found.problem ? [found.problem, ...offers, meanwhile] : []));
    const said = !found.problem && typeof next === "number" && (echo || offers.length) ? readAs(next, unit) : "";
    reading.replaceChildren(...(said ? [said, ...(offers.length ? [" Or did you mean", ...offers] : [])] : []));
    if (next !== counted) move((counted = next));
  }

  /** @param {Entry} next a value that was set in some other way */
  function set(next) {
    counted = before = next;
    box.value = shown = written(next);
    box.setAttribute("aria-invalid", "false");
    setText(problem, "");
    setText(reading, "");
  }

  box.addEventListener("focus", () => {
    before = counted;
    box.select();
  });
  box.addEventListener("input", () => {
    typed();
    commit(TYPING_PAUSE);
  });
  box.addEventListener("change", () => {
    before = counted;
    usesOtherMark ||= new RegExp(`\\d[${OTHER_MARK}]\\d\\d?\\D*$`).test(box.value) && typeof understand().value === "number";
    commit();
  });
  set(value);
  return {
    box,
    notes: [problem, reading],
    set,
    /** @param {string} text is taken as if it had been typed */
    enter(text) {
      box.value = text;
      typed();
    },
  };
}

/**
 * A box for a name.
 * @param {object} options
 * @param {string} options.value
 * @param {number} options.longest
 * @param {(name: string) => void} options.move
 * @param {Commit} options.commit
 * @param {(name: string) => string} [options.fault] says what is wrong with a name, if anything
 */
function nameBox({ value, longest, move, commit, fault = () => "" }) {
  const box = html("input", { type: "text", value, maxlength: longest, autocomplete: "off" });
  const problem = html("p", { class: "problem", role: "alert" });
  let counted = value, before = value;
  box.addEventListener("input", () => {
    const wrong = fault(box.value.trim());
    const next = wrong ? before : box.value.trim();
    setText(problem, wrong);
    box.setAttribute("aria-invalid", String(Boolean(wrong)));
    if (next !== counted) move((counted = next));
    commit(TYPING_PAUSE);
  });
  box.addEventListener("change", () => {
    before = counted;
    commit();
  });
  return { box, notes: [problem] };
}

/**
 * A box under its label. With `names`, a list beside it fills one in.
 * @param {string | Node} label
 * @param {{box: HTMLInputElement, notes: Node[]}} field
 * @param {string[]} [names]
 */
function labelledRow(label, { box, notes }, names = []) {
  const list = html("select", { class: "names", "aria-label": "Choose from a list" }, html("option", { value: "" }, "List"), names.map((name) => html("option", { value: name }, name)));
  list.addEventListener("change", () => {
    box.value = list.value;
    list.value = "";
    for (const kind of ["input", "change"]) box.dispatchEvent(new Event(kind, { bubbles: true }));
  });
  return html("div", { class: "field" }, html("div", { class: "entry" }, html("label", {}, label, box), names.length > 0 && list), notes);
}
