// The presenter's Present… sheet. Its forms are sent without leaving the page,
// which is on the projector, and a refusal is shown beside what was typed.
import { byId, closest } from "./dom.js";

/**
 * @param {HTMLElement} chooser
 * @param {() => void} beforeSending
 */
export function openChooser(chooser, beforeSending) {
  const refusal = byId("chooser-refusal", HTMLElement);
  let sending = false;

  chooser.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    if (sending) return;
    sending = true;
    beforeSending();
    const error = await send(form, event.submitter);
    sending = false;
    refusal.textContent = error && `Nothing was changed: ${error}.`;
    if (error) return;
    form.reset();
    chooser.hidePopover();
  });
  chooser.addEventListener("click", (event) => {
    if (closest(event, "[data-op]")) chooser.hidePopover();
  });
  chooser.addEventListener("toggle", () => {
    if (!chooser.matches(":popover-open")) refusal.replaceChildren();
  });

  // This page is the answer to a form on another, which a reload must not send again.
  if (refusal.textContent) {
    history.replaceState(null, "", location.href);
    chooser.showPopover();
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @returns {Promise<string>} why it was refused, or ""
 */
async function send(form, submitter) {
  const body = new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]));
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" }, redirect: "manual" });
    return response.type === "opaqueredirect" ? "" : (await response.json()).error;
  } catch {
    return "acklab cannot be reached";
  }
}
