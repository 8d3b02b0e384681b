// What the browser keeps of a stage: the student's run of an exercise, the line in its console, and each prediction.
import { all, byId, make } from "./dom.js";
import { keepWork, recallWork } from "./memory.js";

/** @import {Place} from "./socket.js" */

const path = location.pathname;
const ownRun = path.startsWith("/scenarios/");
const isExercise = ownRun && path.includes("/exercises/");
/** A stage in a lesson has no address bar to keep its run, so it is kept as an exercise's is. */
const keepsRun = isExercise || (ownRun && parent !== window);
const name = `${path}-${all("[data-switch][aria-pressed=true]")[0]?.dataset.switch ?? ""}`;

/** Past the end of any run. */
const lastFrame = "99999";
/** How many runs that another has replaced are kept. */
const mostAside = 5;

const otherRuns = make("p", { className: "other-runs note", role: "status" });
/** @type {string | null | undefined} the actions on show, once the stage has connected */
let actions;

/** @param {string | null} address */
function actionsOf(address) {
  return address && new URL(address, location.href).searchParams.get("run");
}

/** @returns {string | undefined} the address of the run to go on with, unless the page's own address names one */
export function keptRun() {
  const named = [...new URLSearchParams(location.search).keys()].some((key) => key !== "language" && key !== "at");
  return (keepsRun && !named && recallWork(`run-${name}`)) || undefined;
}

/**
 * Keeps the run on show, if the student has changed it.
 * @param {Place} place
 */
export function keepRun(place) {
  if (!keepsRun) return;
  const [before, now] = [actions, actionsOf(place.url)];
  actions = now;
  if (before === undefined) listOtherRuns();
  if (before === undefined || before === now) return;
  const kept = recallWork(`run-${name}`);
  if (kept && actionsOf(kept) !== before && actionsOf(kept) !== now) setAside(kept);
  const address = new URL(place.url, location.href);
  // A script goes on after the last action, so only an exercise opens at its end.
  if (isExercise) address.searchParams.set("at", lastFrame);
  keepWork(`run-${name}`, now && address.pathname + address.search);
}

/** Sets the kept run aside, since the server cannot play it, and opens the page afresh. */
export function abandonRun() {
  setAside(recallWork(`run-${name}`));
  keepWork(`run-${name}`, null);
  location.reload();
}

/** @param {string} address of a run that the one on show takes the place of */
function setAside(address) {
  keepWork(`runs-${name}`, [...new Set([address, ...(recallWork(`runs-${name}`) ?? [])])].slice(0, mostAside));
  listOtherRuns();
}

function listOtherRuns() {
  /** @type {string[]} */
  const addresses = recallWork(`runs-${name}`) ?? [];
  if (addresses.length === 0) return;
  const links = addresses.map((href, i) => make("a", { href }, `Run ${i + 1}`));
  otherRuns.replaceChildren("Kept from another tab or visit: ", ...links);
  byId("goal", HTMLElement).after(otherRuns);
}

/**
 * The name under which the answer to a question is kept.
 * @param {ParentNode} caption that asks it
 */
function questionIn(caption) {
  return `prediction-${path}-${caption.querySelector("[data-choice]")?.closest("[data-key]")?.getAttribute("data-key")}`;
}

/** @param {number} choice made at the question on show */
export function keepPrediction(choice) {
  if (ownRun) keepWork(questionIn(document), choice);
}

/**
 * @param {string} [caption] that is about to be shown, as HTML; or else the one on show
 * @returns {number | null} the choice that was once made at its question
 */
export function keptPrediction(caption) {
  return ownRun ? recallWork(questionIn(caption ? make("template", { innerHTML: caption }).content : document)) : null;
}

if (isExercise) {
  const input = byId("command", HTMLInputElement);
  input.value ||= recallWork(`line-${name}`) ?? "";
  addEventListener("pagehide", () => keepWork(`line-${name}`, input.value || null));
}
