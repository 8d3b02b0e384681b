// Sends the editor's text at each pause in the typing, and shows the table that comes back.
import { byId, find } from "./dom.js";
import { Editor } from "./editor.js";
import { watchLanguageSwitch } from "./language.js";
import { recall, remember } from "./memory.js";
import { morph } from "./morph.js";

const page = byId("explorer", HTMLElement);
const editor = new Editor(page);
const { source } = editor;
const notice = byId("notice", HTMLElement);
const reset = byId("reset", HTMLButtonElement);

/** The text that the table is for. A browser may have brought back another in the textarea. */
let shown = source.defaultValue;
/** The browser keeps the edit of each program, in each language, until it is reset. */
const draft = `draft-${find(page, "[data-draft]", HTMLElement).dataset.draft}`;
const original = (reset.dataset.source ?? "").trimEnd();
let kept = true;
let asking = false;
let timer = 0;

/** @param {number} delay */
function schedule(delay) {
  page.classList.toggle("stale", source.value !== shown);
  clearTimeout(timer);
  if (source.value !== shown) timer = setTimeout(ask, delay);
}

async function ask() {
  if (asking) return;
  asking = true;
  const text = source.value;
  let delay = 300;
  try {
    const url = new URL(location.href);
    url.searchParams.delete("edit");
    const response = await fetch(url, { method: "POST", body: new URLSearchParams({ source: text }) });
    /** @type {{error?: string, regions?: Record<string, string>, url?: string}} */
    const answer = await response.json();
    for (const [name, html] of Object.entries(answer.regions ?? {})) morph(find(page, `#${name}, [data-region=${name}]`, Element), html);
    history.replaceState(null, "", answer.url);
    notice.textContent = answer.error ?? "";
    // A busy server has said nothing of this text, so the table stays stale, and it is asked again.
    if (response.status === 503) delay = 2000;
    else shown = text;
    editor.paint();
  } catch {
    notice.textContent = "acklab cannot be reached. Your text is safe here, and is tried again in a moment.";
    delay = 2000;
  }
  asking = false;
  schedule(delay);
}

source.addEventListener("input", () => {
  kept = remember(draft, source.value === original ? null : source.value);
  schedule(600);
});
reset.addEventListener("click", () => {
  editor.setText(original);
  schedule(0);
});
addEventListener("beforeunload", (event) => {
  if (!kept && source.value !== shown) event.preventDefault();
});
watchLanguageSwitch();
// An address with an edit of its own shows that one.
if (source.value === original && recall(draft)) {
  source.value = recall(draft) ?? "";
  editor.paint();
}
schedule(0);
page.dataset.ready = "";
