// What every page needs from the browser. It is set up once, and outlasts each page.
// Streamlit drops a script in which anything looks like a tag, so put a space after "less than".

const PAGE_LINKS = "a[data-testid=stSidebarNavLink], a[data-testid=stPageLink-NavLink]";

function saveOnClick({ target }) {
  const button = target.closest?.(".td-save [data-format]");
  const chart = button?.closest("[data-testid=stVerticalBlock]").querySelector(".js-plotly-plot");
  if (chart) saveChart(chart, button.parentNode.dataset.title, button.dataset.format);
}

// Streamlit's links leave out the query, which is how a new tab finds this one's work.
function carryWork() {
  const here = new URLSearchParams(location.search);
  for (const link of document.querySelectorAll(PAGE_LINKS)) {
    const address = new URL(link.href);
    for (const name of ["tab", "project"]) address.searchParams[here.has(name) ? "set" : "delete"](name, here.get(name) ?? undefined);
    if (address.origin === location.origin && link.href !== address.href) link.href = address;
  }
}

// The second click of a double click would answer the question that the first one brought up.
function onceOnly(event) {
  if (event.detail > 1 && event.target.closest?.(".st-key-one-click button")) event.stopPropagation();
}

// Streamlit drops an edit if the page changes before its run ends, and that run replaces the file
// that a download button asks for. So after an edit, those clicks wait for the run.
const AFTER_EDITS = `${PAGE_LINKS}, [data-testid=stDownloadButton] button`;
const LONGEST_WAIT = 3000; // some edits start no run
const waiting = new Set();
let editedAt = 0, runStartedAt = 0, giveUp;

function noteEdit({ target }) {
  if (target.closest?.("[data-testid=stMain]") && !target.closest("[data-testid=stForm]")) editedAt = performance.now();
}

function noteRun() {
  const state = document.querySelector("[data-test-script-state]")?.dataset.testScriptState;
  if (state === "running") runStartedAt = performance.now();
  else if (state === "notRunning" && runStartedAt > editedAt) releaseClicks();
}

function holdClick(event) {
  const control = event.target.closest?.(AFTER_EDITS), left = editedAt + LONGEST_WAIT - performance.now();
  if (!control || !editedAt || 0 > left || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  waiting.add(control);
  document.body.classList.add("td-waiting");
  clearTimeout(giveUp);
  giveUp = setTimeout(releaseClicks, left);
}

function releaseClicks() {
  const controls = [...waiting];
  editedAt = 0;
  waiting.clear();
  clearTimeout(giveUp);
  document.body.classList.remove("td-waiting");
  for (const control of controls) {
    const alike = [...document.querySelectorAll(AFTER_EDITS)].find((other) => other.textContent === control.textContent);
    (control.isConnected ? control : alike)?.click();
  }
}

// Streamlit copies a label's Markdown into its accessible name, with the escapes of text.literal.
function plainNames() {
  for (const node of document.querySelectorAll('[aria-label*="\\\\"]:not([data-plain-name]), [data-plain-name]')) {
    const name = node.getAttribute("aria-label") ?? "";
    if (name === node.dataset.plainName) continue;
    node.dataset.plainName = name.replace(/\\([!-/:-@[-`{-~])/g, "$1").replaceAll("\u2060", "");
    node.setAttribute("aria-label", node.dataset.plainName);
  }
}

// Streamlit adds to the history whenever the query changes, so Back would stay on the same page.
function oneEntryPerPage() {
  const push = history.pushState.bind(history);
  history.pushState = (state, unused, address) => {
    if (new URL(address, location.href).pathname === location.pathname) history.replaceState(state, unused, address);
    else push(state, unused, address);
  };
  // The first run changes the query before this script starts, so Back skips the entry that it left.
  const opened = performance.getEntriesByType("navigation")[0]?.name;
  if (opened !== location.href) addEventListener("popstate", () => location.href === opened && history.back());
}

if (!window.deskIsReady) {
  window.deskIsReady = true;
  oneEntryPerPage();
  new MutationObserver(plainNames).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-label"] });
  addEventListener("click", saveOnClick);
  addEventListener("click", onceOnly, true);
  new MutationObserver(noteRun).observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
  for (const event of ["input", "change"]) addEventListener(event, noteEdit, true);
  addEventListener("click", holdClick, true);
  addEventListener("popstate", () => waiting.clear());
  for (const event of ["pointerover", "pointerdown", "focusin"]) addEventListener(event, carryWork, true);
}
