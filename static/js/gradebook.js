// Keeps a gradebook up to date while it is in view.
import { all, byId } from "./dom.js";
import { morph } from "./morph.js";

const every = 2000;

/**
 * Asks for what has changed. The server is told what the page has, and remembers nothing.
 * @param {HTMLElement} book
 */
async function refresh(book) {
  /** @type {{regions?: Record<string, string>, have?: string, error?: string}} */
  const { regions = {}, have, error } = await fetch(`${book.dataset.book}&have=${book.dataset.have}`, { headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch(() => ({ error: "acklab cannot be reached" }));
  for (const [id, html] of Object.entries(regions)) morph(byId(id, Element), html);
  if (have) book.dataset.have = have;
  byId("stale", HTMLElement).textContent = error ? `This may be out of date: ${error}.` : "";
}

/** @param {HTMLElement} book */
async function follow(book) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, every));
    if (!document.hidden) await refresh(book);
  }
}

for (const book of all("[data-book]")) void follow(book);
