// Wires the course's pages together.
import { copyText } from "./clipboard.js";
import { all, closest, find, grades } from "./dom.js";
import "./forgetting.js";
import "./gradebook.js";
import "./samples.js";
import { Exercise } from "./exercise.js";
import { watchLanguageSwitch } from "./language.js";
import "./times.js";
import "./tips.js";

const page = find(document, ".school", HTMLElement);
const exercises = all(".exercise").map((card) => new Exercise(card));

watchLanguageSwitch(() => Promise.all(exercises.map((exercise) => exercise.saveNow())));

grades().addEventListener("message", () => exercises.forEach((exercise) => exercise.refresh()));

addEventListener("beforeunload", (event) => {
  if (exercises.some((exercise) => exercise.unsaved)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  const skip = closest(event, "[data-skip]");
  if (skip?.parentElement) find(skip.parentElement, "iframe + *", HTMLElement).focus();
  const copy = closest(event, "[data-copy]");
  if (!copy) return;
  if (await copyText(copy.getAttribute("data-copy") ?? "")) copy.textContent = "Copied";
  else find(copy.parentElement ?? document, "input", HTMLInputElement).select();
});

/** Reloads the page when its author saves a file. */
async function follow() {
  try {
    const contentId = await (await fetch("/api/edition")).json();
    if (contentId !== page.dataset.edition) return location.reload();
  } catch {
    // The server is restarting.
  }
  setTimeout(follow, 1000);
}

// This page answers a file, which a reload must not send again.
if (location.pathname === "/progress/import") history.replaceState(null, "", "/progress");

if (page.dataset.edition) void follow();
page.dataset.ready = "";
