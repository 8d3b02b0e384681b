// The visitor's choice of board or diagram. The browser remembers it, and the server draws the diagram only while it is chosen.
import { all, byId } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import {View} from "./socket.js" */

const stage = byId("stage", HTMLElement);
const diagram = byId("diagram", HTMLElement);

let chosen = recall("view") ?? "board";

/** @returns {View} */
export function wantedView() {
  return { diagram: chosen === "diagram" };
}

/** @param {string} view */
export function choose(view) {
  chosen = view;
  remember("view", view);
  showChoice();
}

/**
 * Takes the view that a whole class is shown, without remembering it.
 * @param {View} view
 */
export function adopt(view) {
  chosen = view.diagram ? "diagram" : "board";
  showChoice();
}

/** Lays the stage out as chosen, and presses the button that says so. */
function showChoice() {
  stage.classList.toggle("diagrammed", chosen === "diagram");
  for (const button of all("[data-view]")) button.ariaPressed = String(button.dataset.view === chosen);
}

let following = true;

/**
 * Keeps the present in view, unless the visitor has scrolled back to read.
 * @param {boolean} always even if they have
 */
export function followDiagram(always) {
  following ||= always;
  if (following) diagram.scrollTop = diagram.scrollHeight;
}

diagram.addEventListener("scroll", () => (following = diagram.scrollTop >= diagram.scrollHeight - diagram.clientHeight - 24));
new ResizeObserver(() => followDiagram(false)).observe(diagram);
showChoice();
