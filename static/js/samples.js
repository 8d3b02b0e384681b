// The tabs of a lesson's samples. The language that is chosen in one is shown in all, and remembered.
import { all, closest } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @param {string | null} language */
function show(language) {
  for (const sample of all(".sample")) {
    const tabs = all("[role=tab]", sample);
    const places = [tabs.findIndex((tab) => tab.dataset.language === language), tabs.findIndex((tab) => tab.ariaSelected === "true"), 0];
    const chosen = places.find((place) => place >= 0);
    all("[role=tabpanel]", sample).forEach((panel, i) => {
      panel.hidden = i !== chosen;
      tabs[i].ariaSelected = String(i === chosen);
      tabs[i].tabIndex = i === chosen ? 0 : -1;
    });
  }
}

/** @param {Element | null | undefined} tab */
function choose(tab) {
  if (!(tab instanceof HTMLElement)) return;
  // The samples above it change their height too.
  const top = tab.getBoundingClientRect().top;
  show(tab.dataset.language ?? null);
  scrollBy(0, tab.getBoundingClientRect().top - top);
  tab.focus();
  remember("language", tab.dataset.language ?? null);
}

document.addEventListener("click", (event) => choose(closest(event, ".sample [role=tab]")));
document.addEventListener("keydown", (event) => {
  const tab = closest(event, ".sample [role=tab]");
  if (event.key === "ArrowRight") choose(tab?.nextElementSibling ?? tab?.parentElement?.firstElementChild);
  if (event.key === "ArrowLeft") choose(tab?.previousElementSibling ?? tab?.parentElement?.lastElementChild);
});
show(recall("language"));
