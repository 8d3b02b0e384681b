// Leaving a computer, or deleting one's progress, also removes the work that only the browser has.
import { closest } from "./dom.js";
import { forgetWork, recall, remember } from "./memory.js";

// That waits for the server's word. The address of its page is not enough, since anyone can link to it.
document.addEventListener("submit", (event) => closest(event, "[data-forgets]") && remember("leaving", "yes"));
if (recall("leaving") && document.querySelector("[data-forgotten]")) {
  forgetWork();
  remember("leaving", null);
}
