// Keeps a page honest across a dropped connection.
//
// Streamlit reconnects by itself, but to a new session if the old one has gone, and does not always
// rerun the page then. A button that is pressed before that rerun reaches a session that has never
// drawn it, and is ignored. So this asks for the rerun, and says when a press may have been lost.

const LOST = "The connection is lost, so nothing is being saved. This page will catch up by itself.";
const PATIENCE = 10_000; // milliseconds for the server to start on a press
const BUTTONS = "[data-testid=stButton] button, [data-testid=stFormSubmitButton] button";

function watchConnection() {
  const app = /** @type {HTMLElement} */ (document.querySelector("[data-test-connection-state]"));
  const banner = Object.assign(document.createElement("p"), { className: "td-connection", ariaLive: "assertive" });
  document.body.append(banner);
  /** @type {{label: string, isHeard: boolean} | null} the last press, until its run has finished */
  let press = null;
  let session = "", warning = "", wasConnected = true;
  let rerun = () => {};

  const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
  function show() {
    banner.textContent = isConnected() ? warning : LOST;
  }
  /** @param {{label: string}} lost */
  function warn({ label }) {
    warning = `The connection dropped, so “${label}” may not have been saved. What you typed is still here. Unless the page says that it is saved, press it again.`;
    show();
  }

  document.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest?.(BUTTONS);
    if (!button) return;
    const own = (press = { label: /** @type {HTMLElement} */ (button).innerText.trim(), isHeard: false });
    warning = "";
    show();
    setTimeout(() => press === own && !own.isHeard && warn(own), PATIENCE);
  }, true);

  new MutationObserver(() => {
    const own = press;
    if (own && isConnected() && app.dataset.testScriptState === "running") own.isHeard = true;
    if (own?.isHeard && isConnected() && app.dataset.testScriptState === "notRunning") {
      // A new session's name can arrive just after its run has ended.
      setTimeout(() => {
        if (press !== own) return;
        [press, warning] = [null, ""];
        show();
      }, 1500);
    }
    if (isConnected() === wasConnected) return;
    wasConnected = isConnected();
    if (!wasConnected && press) warn(press);
    if (!wasConnected) press = null;
    show();
    if (wasConnected) setTimeout(rerun, 300);
  }).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });
  addEventListener("desk-session-gone", () => rerun());

  /**
   * @param {string} now the session that drew the page
   * @param {() => void} trigger reruns the whole page
   */
  return (now, trigger) => {
    if (session && session !== now && press) {
      warn(press);
      press = null;
    }
    [session, rerun] = [now, trigger];
  };
}

/** @param {{data: {session: string}, setTriggerValue: (name: string, value: boolean) => void}} component */
export default function ({ data, setTriggerValue }) {
  // On the window, because Streamlit may load this script again within one visit.
  const shared = /** @type {any} */ (window);
  shared.deskLifeline ??= watchConnection();
  shared.deskLifeline(data.session, () => setTriggerValue("again", true));
}
