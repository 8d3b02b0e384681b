// Shows a program in a worker's card as soon as it is chosen in that card's menu.
import { closest, find } from "./dom.js";
import { followLines } from "./motion.js";
import { say } from "./notices.js";

/** @param {HTMLSelectElement} menu */
async function preview(menu) {
  const card = menu.closest(".worker")?.querySelector(".program");
  if (!card) return;
  const name = menu.value;
  // The server marks the program that the worker has.
  const html = menu.selectedOptions[0].defaultSelected ? "" : await fetchListing(menu, card);
  if (menu.value !== name) return;
  card.querySelector(".preview")?.remove();
  card.insertAdjacentHTML("beforeend", html);
  followLines();
}

/**
 * @param {HTMLSelectElement} menu
 * @param {Element} card
 * @returns {Promise<string>} "" if it cannot be had
 */
async function fetchListing(menu, card) {
  const address = new URL(menu.dataset.listings ?? "", location.href);
  address.searchParams.set("of", menu.value);
  if (!address.searchParams.has("language")) address.searchParams.set("language", find(card, ".listing", HTMLElement).matches(".go") ? "go" : "python");
  const response = await fetch(address).catch(() => null);
  if (response?.ok) return response.text();
  say("That program cannot be shown just now. The card still has the one before.");
  return "";
}

document.addEventListener(
  "change",
  (event) => {
    const menu = closest(event, ".starter select");
    if (menu instanceof HTMLSelectElement) void preview(menu);
  },
  true,
);
