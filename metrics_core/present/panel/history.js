// Undo and redo for one editor's state, and what it has half entered. Given a slot, both are kept
// in the tab's session storage, and so outlast a reload and a visit to another page.

/* global html */
/* exported editHistory, guardEdits */

const MOST_STEPS = 100;

/**
 * @param {string | undefined} slot
 * @param {(state: any) => void} restore puts an earlier or later state back in the controls
 */
function editHistory(slot, restore) {
  const item = `threshold-desk-edits-${slot}`;
  /** @type {{past: string[], present: string | null, future: string[], confirmed?: string, draft: Record<string, any>}} */
  let kept = { past: [], present: null, future: [], draft: {} };
  /** @type {unknown} the control whose changes are being gathered into one step */
  let gathering = null;
  try {
    if (slot) kept = JSON.parse(sessionStorage.getItem(item) ?? "null") ?? kept;
  } catch {
    // Storage is blocked: the history then lasts as long as the page.
  }

  const undo = html("button", { type: "button", class: "repeats", onclick: () => travel(kept.past, kept.future) }, "Undo");
  const redo = html("button", { type: "button", class: "repeats", onclick: () => travel(kept.future, kept.past) }, "Redo");

  function save() {
    undo.disabled = !kept.past.length;
    redo.disabled = !kept.future.length;
    try {
      if (slot) sessionStorage.setItem(item, JSON.stringify(kept));
    } catch {
      // As above, or it is full.
    }
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  function travel(from, to) {
    const next = from.pop();
    if (next === undefined || kept.present === null) return;
    to.push(kept.present);
    kept.present = next;
    gathering = null;
    save();
    restore(JSON.parse(next));
  }

  /**
   * Notes the state as it is now. Changes from one `source` in a row make one step.
   * @param {unknown} state
   * @param {unknown} [source]
   */
  function note(state, source = null) {
    const now = JSON.stringify(state);
    if (now !== kept.present && kept.present !== null) {
      const continues = source !== null && source === gathering;
      if (!continues) kept.past = [...kept.past, kept.present].slice(-MOST_STEPS);
      kept.future = [];
      gathering = source;
      if (continues && kept.past.at(-1) === now) {
        kept.past.pop(); // the edit came to nothing
        gathering = null;
      }
    }
    kept.present = now;
    save();
  }

  return {
    buttons: [undo, redo],
    draft: kept.draft,
    save,
    note,
    /**
     * Takes a state that was set elsewhere. One that reverses the last step, as a refusal does, removes it.
     * @param {unknown} state
     * @param {(state: any) => string} signature is equal for two states that mean the same
     */
    adopt(state, signature) {
      /** @param {string | null | undefined} other */
      const isSame = (other) => Boolean(other) && signature(JSON.parse(other ?? "")) === signature(state);
      if (!isSame(kept.present) && isSame(kept.past.at(-1))) kept.present = kept.past.pop() ?? null;
      if (isSame(kept.present)) kept.present = null;
      note(state);
    },
    /**
     * Notes a state that the server is known to have.
     * @param {unknown} state
     */
    confirm(state) {
      kept.confirmed = JSON.stringify(state);
      save();
    },
    /**
     * The edits that never reached the server, if it still has the state that they were made to.
     * @param {unknown} state
     * @param {(state: any) => string} signature
     */
    unsent(state, signature) {
      const isUnchanged = kept.confirmed && signature(JSON.parse(kept.confirmed)) === signature(state);
      return isUnchanged && kept.present ? JSON.parse(kept.present) : null;
    },
    clear() {
      Object.assign(kept, { past: [], present: null, future: [] });
    },
  };
}

/**
 * Drops the second click of a double click, which would land on whatever the first brought under
 * the pointer. Returns a function that gives a token for the visit to the control that has focus.
 * @param {HTMLElement} frame
 * @param {() => void} commit is called when a control is left, so that a button finds it sent
 */
function guardEdits(frame, commit) {
  let visit = {};
  frame.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (event.detail > 1 && button && !button.classList.contains("repeats")) event.stopPropagation();
  }, true);
  function leave() {
    commit();
    visit = {};
  }
  frame.addEventListener("focusout", leave);
  frame.addEventListener("change", (event) => {
    if (/** @type {HTMLInputElement} */ (event.target).type !== "range") leave();
  });
  frame.addEventListener("pointerdown", (event) => {
    if (/** @type {HTMLInputElement} */ (event.target).type === "range") leave();
  });
  return () => visit;
}
