// The switch between Go and Python. The server draws every page in the language that this cookie names.
import { closest } from "./dom.js";
import { remember } from "./memory.js";

const year = 365 * 24 * 60 * 60;

/** @param {() => Promise<unknown>} [beforeLeaving] saves what has been typed */
export function watchLanguageSwitch(beforeLeaving) {
  document.addEventListener("click", async (event) => {
    const language = closest(event, "[data-switch][aria-pressed=false]")?.getAttribute("data-switch");
    if (!language) return;
    await beforeLeaving?.();
    document.cookie = `acklab_language=${language}; path=/; max-age=${year}; samesite=lax`;
    remember("language", language);
    // A run's frames, actions and edit belong to the language that it was in.
    const address = new URL(location.href);
    for (const name of ["language", "at", "run", "fault", "edit"]) address.searchParams.delete(name);
    if (address.href === location.href) location.reload();
    else location.assign(address);
  });
}
