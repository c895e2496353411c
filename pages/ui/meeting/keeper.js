// Keeps what a stakeholder has not yet submitted in their own browser, where neither a reload nor a
// lost connection reaches it. unsent.py describes `data`.

const ITEM = "threshold-desk-drafts";
const SEEN = "threshold-desk-seen";

function drafts({ days }) {
  try {
    return JSON.parse(localStorage.getItem(ITEM)).filter((draft) => Date.now() - draft.at < days * 864e5);
  } catch {
    return [];
  }
}

const draftFor = (data) => drafts(data).find((draft) => draft.project === data.project && draft.over === data.over);

// Puts `draft`, or nothing, in place of this project's, and lets the oldest go.
function store(data, draft) {
  const others = drafts(data).filter((other) => other.project !== data.project);
  try {
    localStorage.setItem(ITEM, JSON.stringify([draft, ...others].filter(Boolean).slice(0, data.most)));
  } catch {
    // Storage is blocked or full: the draft then lasts as long as this visit.
  }
}

const keep = (data, part) => store(data, { ...draftFor(data), ...part, project: data.project, over: data.over, at: Date.now() });

// Notes what is published now, and gives what was when this browser last had the project open.
function lastSeen({ project, published, most }) {
  try {
    const all = JSON.parse(localStorage.getItem(SEEN) ?? "[]");
    const others = all.filter(([other]) => other !== project);
    localStorage.setItem(SEEN, JSON.stringify([[project, published], ...others].slice(0, most)));
    return all.find(([other]) => other === project)?.[1] ?? published;
  } catch {
    return published;
  }
}

export default function ({ data, setStateValue }) {
  // On the window, because Streamlit may load this script again within one visit.
  const before = window.keptDraft;
  window.keptDraft = data;
  const seen = lastSeen(data);
  if (!before) {
    if (seen !== data.published) setStateValue("seen", seen);
    document.addEventListener("own-costs", ({ detail }) => keep(window.keptDraft, { changes: detail }));
    document.addEventListener("input", ({ target }) => {
      for (const [field, key] of Object.entries(data.boxes)) {
        if (target.closest(`.st-key-${key}`)) keep(window.keptDraft, { [field]: target.value });
      }
    });
  }
  // What was typed before a change of seat may be either person's, so it stays with neither.
  if (before && before.project !== data.project) store(before);
  if (data.turn !== before?.turn) {
    const draft = data.restore ? draftFor(data) : undefined;
    store(data, draft);
    if (draft) setStateValue("kept", { ...draft, turn: data.turn });
  } else if (data.changes && data.revision !== before.revision) {
    keep(data, { changes: data.changes }); // Python set the figures, as “Help me estimate” does
  }
}
