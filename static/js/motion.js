// Shows each message travelling from where it was to where it is.
import { all } from "./dom.js";

/** @typedef {{element: HTMLElement, rect: DOMRect, zone: string, message: string, holder: Element | null}} Chip */
/** @typedef {Map<string, Chip>} Chips */

const maxFlights = 16;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Where a message that appears in a zone has come from, likeliest first. If it
 * was in none of them, it comes from the actor that moved.
 * @type {Record<string, string[]>}
 */
const origins = {
  hand: ["inbox", "list", "pending", "stream"],
  pending: ["stream"],
  list: ["list"],
};

/**
 * Notes where every chip is.
 * @returns {Chips}
 */
export function survey() {
  /** @type {Chips} */
  const chips = new Map();
  for (const element of all("main .chip")) {
    const { key = "", zone = "", message = "" } = element.dataset;
    chips.set(key, { element, zone, message, rect: element.getBoundingClientRect(), holder: element.closest(".worker") });
  }
  return chips;
}

/**
 * Animates what has changed since a survey.
 * @param {Chips} before
 * @param {string} mover the key of the actor that moved
 * @param {number} duration
 */
export function animate(before, mover, duration) {
  if (calm.matches) return;
  const after = survey();
  // Under heavy traffic, flights would hide the board for good.
  if (all(".flying").length > maxFlights) return;
  const actor = document.querySelector(`[data-key="${mover}"] h2`)?.getBoundingClientRect();
  for (const [key, chip] of after) {
    const old = before.get(key);
    if (old) {
      if (old.element !== chip.element) fly(chip, [old.rect, chip.rect], duration);
    } else if (chip.zone !== "fate") {
      arrive(chip, origin(chip, before, after) ?? actor, duration);
    }
  }
  for (const [key, chip] of before) {
    if (!after.has(key)) leave(chip, after, duration);
  }
}

/**
 * @param {Chips} chips
 * @param {string} zone
 * @param {string} message
 * @returns {Chip | undefined}
 */
function find(chips, zone, message) {
  return [...chips.values()].find((chip) => chip.zone === zone && chip.message === message);
}

/**
 * @param {Chip} chip
 * @param {Chips} before
 * @param {Chips} after
 * @returns {DOMRect | undefined}
 */
function origin(chip, before, after) {
  const zones = origins[chip.zone] ?? [];
  const earlier = zones.map((zone) => find(before, zone, chip.message));
  return (earlier.find(Boolean) ?? (zones.includes("stream") ? find(after, "stream", chip.message) : undefined))?.rect;
}

/**
 * @param {Chip} chip
 * @param {DOMRect | undefined} from
 * @param {number} duration
 */
function arrive(chip, from, duration) {
  if (!from) return;
  const pipe = document.querySelector(".wire")?.getBoundingClientRect();
  if (chip.zone === "heard") {
    chip.element.animate({ opacity: [0, 0, 1] }, duration * 2);
  } else if (pipe && (chip.zone === "unheard" || chip.zone === "inbox")) {
    // A published message runs along its channel, and then lands or falls off.
    const y = pipe.y + (pipe.height - chip.rect.height) / 2;
    const end = chip.zone === "inbox" ? pipe.right : pipe.x + pipe.width / 2;
    fly(chip, [from, new DOMRect(pipe.x, y), new DOMRect(end, y), chip.rect], duration * 2);
  } else {
    fly(chip, [from, chip.rect], duration);
  }
}

/**
 * A message goes from a worker's hands to its outcome, or falls from a dead worker's.
 * @param {Chip} chip
 * @param {Chips} after
 * @param {number} duration
 */
function leave(chip, after, duration) {
  if (!chip.holder) return;
  const outcome = find(after, "fate", chip.message);
  if (chip.holder.matches(".killed, .crashed")) {
    flight(chip, { translate: ["0 0", "0 4rem"], rotate: ["0deg", "25deg"], opacity: [1, 0] }, duration * 1.5);
  } else if (chip.zone === "hand" && outcome) {
    flight(chip, { translate: [offset(chip, chip.rect), offset(chip, outcome.rect)], scale: [1, 0.6], opacity: [1, 1, 0.3] }, duration);
  }
}

/**
 * Hides a chip while its double flies along a path to it.
 * @param {Chip} chip
 * @param {DOMRect[]} path
 * @param {number} duration
 */
function fly(chip, path, duration) {
  chip.element.animate({ opacity: [0, 0] }, duration);
  flight(chip, { translate: path.map((point) => offset(chip, point)) }, duration);
}

/**
 * @param {Chip} chip
 * @param {DOMRect} point
 * @returns {string}
 */
function offset(chip, point) {
  return `${point.x - chip.rect.x}px ${point.y - chip.rect.y}px`;
}

/**
 * Animates a double of a chip above the page, where nothing clips it.
 * @param {Chip} chip
 * @param {PropertyIndexedKeyframes} keyframes
 * @param {number} duration
 */
function flight({ element, rect }, keyframes, duration) {
  const double = document.createElement("span");
  double.className = "chip flying";
  double.ariaHidden = "true";
  double.textContent = element.firstChild?.textContent ?? "";
  Object.assign(double.style, {
    left: `${rect.x}px`,
    top: `${rect.y}px`,
    width: `${rect.width}px`,
    minHeight: "0",
    padding: "0",
    fontSize: element.isConnected ? getComputedStyle(element).fontSize : "",
    lineHeight: `${rect.height - 2}px`,
    textAlign: "center",
    whiteSpace: "nowrap",
  });
  document.body.append(double);
  double.animate(keyframes, { duration, easing: "ease-in-out" }).onfinish = () => double.remove();
}

/** Where the workers' column scrolls, brings the one that has moved into view, unless the pointer is at work there. */
function followMover() {
  const card = all("#workers:not(:hover) .worker.moving").at(0);
  const column = card?.parentElement;
  if (!card || !column) return;
  const above = column.getBoundingClientRect().top - card.getBoundingClientRect().top;
  const below = card.getBoundingClientRect().bottom - column.getBoundingClientRect().bottom;
  if (above > 0 || below > 0) column.scrollBy({ top: above > 0 ? -above : below, behavior: calm.matches ? "instant" : "smooth" });
}

/** Scrolls each program to its current line. One in Go that is at no line opens at run, past its imports. */
export function followLines() {
  followMover();
  for (const listing of all(".listing.go:not(:has([aria-current]))")) {
    if (listing.scrollTop === 0) listing.scrollTop = all("div", listing).find((line) => line.textContent.startsWith("func run("))?.offsetTop ?? 0;
  }
  for (const line of all(".listing [aria-current]")) {
    const listing = /** @type {HTMLElement} */ (line.parentElement);
    const above = line.offsetTop - listing.scrollTop;
    // A call in Go goes on for several lines.
    const call = (listing.matches(".go") ? 5 : 1) * line.offsetHeight;
    if (above < line.offsetHeight || above > listing.clientHeight - call - line.offsetHeight) {
      const top = line.offsetTop - Math.max((listing.clientHeight - call) / 2, Math.min(1.5 * line.offsetHeight, listing.clientHeight / 3));
      listing.scrollTo({ top, behavior: calm.matches ? "instant" : "smooth" });
    }
  }
}
