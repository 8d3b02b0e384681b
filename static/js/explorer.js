// Sends the editor's text at each pause in the typing, and shows the table that comes back.
import { all, byId, find } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { fieldsOf } from "./fields.js";
import { watchLanguageSwitch } from "./language.js";
import { keepWork, recallWork } from "./memory.js";
import { morph } from "./morph.js";

const page = byId("explorer", HTMLElement);
const editor = new Editor(page);
const { source } = editor;
const notice = byId("notice", HTMLElement);
const reset = byId("reset", HTMLButtonElement);

/** The text that the table is for. A browser may have brought back another in the textarea. */
let shown = source.defaultValue;
const original = (reset.dataset.source ?? "").trimEnd();
const form = find(page, "[data-draft]", HTMLFormElement);
/** The address of this program, in this language. The browser keeps its edit under that name, until it is reset. */
const program = form.dataset.draft ?? "";
const draft = new Draft(program, fieldsOf(form), { clean: [original] });
/** The name under which the browser keeps the address of the scenario's program that was last edited. */
const lastEdited = `edited-${location.pathname}-${new URL(program, location.href).searchParams.get("language")}`;
let asking = false;
let timer = 0;

// The editor's tools stay in sight under the verdict, which grows with its text.
const findings = byId("findings", HTMLElement);
new ResizeObserver(() => document.documentElement.style.setProperty("--verdict", `${findings.offsetHeight}px`)).observe(findings);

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
    url.searchParams.set("program", new URL(program, url).searchParams.get("program") ?? "");
    const response = await fetch(url, { method: "POST", body: new URLSearchParams({ source: text }) });
    /** @type {{error?: string, regions?: Record<string, string>, url?: string}} */
    const answer = await response.json();
    for (const [name, html] of Object.entries(answer.regions ?? {})) morph(find(page, `#${name}, [data-region=${name}]`, Element), html);
    history.replaceState({ writer: draft.writer }, "", answer.url);
    pointTabHere();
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

/** The header's tab for this page leads back to what is being edited. */
function pointTabHere() {
  all(".bar .tabs [aria-current]")[0]?.setAttribute("href", location.href);
}

/** An address that names no program leads to the one that was last edited, if that edit is still there. */
function resumeElsewhere() {
  const query = new URLSearchParams(location.search);
  const last = recallWork(lastEdited);
  const elsewhere = !query.has("program") && !query.has("edit") && last !== program && recallWork(`draft-${last}`);
  if (elsewhere) location.replace(last);
  return elsewhere;
}

source.addEventListener("input", () => {
  draft.keep();
  if (history.state?.writer !== draft.writer) history.replaceState({ writer: draft.writer }, "");
  if (draft.changed) keepWork(lastEdited, program);
  schedule(600);
});
reset.addEventListener("click", () => {
  editor.setText(original);
  schedule(0);
});
addEventListener("beforeunload", (event) => {
  if (!draft.safe && source.value !== shown) event.preventDefault();
});
watchLanguageSwitch();
if (!resumeElsewhere()) {
  find(page, ".bench", HTMLElement).before(draft.panel);
  // After a reload the address may be a few keys behind the draft.
  draft.restore(history.state?.writer);
  schedule(0);
  page.dataset.ready = "";
}
