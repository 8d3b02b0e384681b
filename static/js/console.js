// The console's prompt.
import { completions, describe, isCommand, loadCommands } from "./assist.js";
import { all, byId } from "./dom.js";
import { History } from "./history.js";
import { readPaste, timeoutOf } from "./paste.js";

/** @import {Update} from "./socket.js" */
/** @typedef {(step: Record<string, string>) => Promise<Update>} Act */

const input = byId("command", HTMLInputElement);
const sender = byId("sender", HTMLSelectElement);
const refusal = byId("refusal", HTMLElement);
const help = byId("help", HTMLElement);
const pasted = Object.assign(document.createElement("div"), { id: "pasted", className: "pasted", role: "status", tabIndex: 0 });
refusal.after(pasted);
const history = new History();

/**
 * The completions that Tab is going through.
 * @type {{start: string, words: string[], at: number} | undefined}
 */
let cycle;

/** @param {Act} act */
export function openConsole(act) {
  byId("prompt", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void send(act, input.value);
  });
  input.addEventListener("paste", (event) => {
    // A field of one line would run the lines together.
    const text = event.clipboardData?.getData("text").trim() ?? "";
    if (!/[\r\n]/.test(text)) return;
    event.preventDefault();
    void send(act, input.value.slice(0, input.selectionStart ?? 0) + text + input.value.slice(input.selectionEnd ?? 0));
  });
  input.addEventListener("focus", () => loadCommands().then(assist));
  input.addEventListener("input", () => write(input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      input.blur();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      write(history.recall(event.key === "ArrowUp" ? -1 : 1, input.value));
    } else if (event.key === "Tab" && !event.shiftKey && complete()) {
      event.preventDefault();
    } else if (event.key === "c" && event.ctrlKey && input.selectionStart === input.selectionEnd) {
      if (input.value) write("");
      else hangUp(sender.value)?.click();
    }
  });
}

/** @param {string} name of a sender that is blocked or subscribed */
function hangUp(name) {
  return all("#stage [data-act]").find((button) => JSON.parse(button.dataset.act ?? "{}").kill === name);
}

/** @param {string} name */
function isBlocked(name) {
  return Boolean(hangUp(name)?.closest(".blocked"));
}

/** @param {string} name */
function unblocked(name) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (isBlocked(name)) return;
      observer.disconnect();
      resolve(undefined);
    });
    observer.observe(byId("stage", HTMLElement), { subtree: true, childList: true, attributeFilter: ["class"] });
  });
}

/**
 * Sends each command of a text in turn, up to the first that is refused, which comes back to be mended. What is not sent is listed.
 * @param {Act} act
 * @param {string} text
 */
async function send(act, text) {
  const as = sender.value;
  if (text.includes("\n")) await loadCommands();
  const { commands, unsent, ignored, notes } = readPaste(text, isCommand);
  write("");
  for (const [i, line] of commands.entries()) {
    history.add(line);
    if (/^help\b/i.test(line)) {
      explain(line);
      continue;
    }
    const rest = commands.slice(i + 1);
    const { error, outage } = await act({ do: line, as });
    const refused = error ?? outage;
    if (refused && !input.value) write(line);
    if (refused && isBlocked(as)) void unblocked(as).then(() => refusal.textContent === refused && refusal.replaceChildren());
    const stopped = refused ?? (rest.length > 0 && isBlocked(as) ? await waitOut(act, as, line, rest) : undefined);
    if (stopped) {
      refusal.textContent = stopped;
      unsent.unshift(...rest);
      break;
    }
  }
  report(notes, "Not sent", unsent, ignored);
}

/**
 * Lets a blocking command end, as redis-cli would before it read the next line.
 * @param {Act} act
 * @param {string} as
 * @param {string} line
 * @param {string[]} rest
 * @returns {Promise<string | undefined>} why the rest cannot be sent
 */
async function waitOut(act, as, line, rest) {
  const timeout = timeoutOf(line);
  if (timeout === 0) return `${line} blocks until something comes`;
  const [ended, began] = [unblocked(as), hangUp(as)];
  let cancelled = false;
  began?.addEventListener("click", () => (cancelled = true), { once: true });
  report([], `Waiting for ${line}. Then`, rest, []);
  // Only a live sandbox's clock runs by itself.
  const { error } = byId("stage", HTMLElement).matches(".live") ? { error: undefined } : await act({ wait: `${timeout}ms` });
  if (!error) await ended;
  return error ?? (cancelled ? `${as} was hung up` : undefined);
}

/**
 * @param {string[]} notes
 * @param {string} heading
 * @param {string[]} lines that stand under the heading
 * @param {string[]} ignored
 */
function report(notes, heading, lines, ignored) {
  /**
   * @param {string} tag
   * @param {string} textContent
   */
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const parts = notes.map((note) => element("p", note));
  if (lines.length > 0) parts.push(element("b", `${heading}:`), element("pre", lines.join("\n")));
  if (ignored.length > 0) {
    const details = document.createElement("details");
    details.append(element("summary", `${ignored.length === 1 ? "1 line" : `${ignored.length} lines`} of replies or text not sent`), element("pre", ignored.join("\n")));
    parts.push(details);
  }
  pasted.replaceChildren(...parts);
}

/** @param {string} line */
function explain(line) {
  const { command } = describe(line);
  write("");
  if (command) showHelp([command.name, ` ${command.args}: ${command.summary}`]);
  else showHelp(["", "Tab completes, ↑ and ↓ recall, Ctrl-C hangs up, and HELP XADD explains a command."]);
}

/** @param {string} line */
function write(line) {
  if (input.value !== line) input.value = line;
  cycle = undefined;
  refusal.replaceChildren();
  pasted.replaceChildren();
  assist();
}

function assist() {
  const { command, hint } = describe(input.value);
  byId("typed", HTMLElement).textContent = input.value;
  byId("syntax", HTMLElement).textContent = hint;
  if (cycle) {
    const { words, at } = cycle;
    showHelp([words[at], `  ${[...words.slice(at + 1), ...words.slice(0, at)].join("  ")}`]);
  } else if (command) {
    showHelp([command.name, `: ${command.summary}`]);
  } else {
    showHelp(["", input.value.trim() ? completions(input.value).words.join("  ") : ""]);
  }
}

/** @param {[string, string]} parts a word to stress, and the rest */
function showHelp([word, rest]) {
  const stressed = document.createElement("b");
  stressed.textContent = word;
  help.replaceChildren(...(word || rest ? [stressed, rest] : []));
}

/** @returns {boolean} false if there is nothing to complete, so that Tab moves on as usual */
function complete() {
  if (!input.value.trim() || input.selectionStart !== input.value.length) return false;
  const { start, words, at } = cycle ?? { ...completions(input.value), at: -1 };
  if (words.length === 0) return false;
  const next = (at + 1) % words.length;
  input.value = start + words[next] + (words.length === 1 ? " " : "");
  cycle = words.length > 1 ? { start, words, at: next } : undefined;
  assist();
  return true;
}

/**
 * Adds a word to the line being typed.
 * @param {string} word
 */
export function insert(word) {
  write(`${input.value.trimEnd()} ${word} `.trimStart());
  if (matchMedia("(hover: hover)").matches) input.focus();
}
