// A textarea that behaves as a small code editor: line numbers, colours and indenting, and for Go the compiler's mistakes, gofmt and completions.
// web/internal/stage/editor.go has the other end.
import { Completions } from "./completions.js";
import { all, closest, find } from "./dom.js";
import { changeFor } from "./indent.js";
import { morph } from "./morph.js";

/** How long a pause in the typing asks for colours and mistakes, in milliseconds. */
const checkPause = 300;

export class Editor {
  #gutter;
  #underlay;
  #colours;
  #compiler;
  #inGo;
  #completions;
  #timer = 0;
  /** Escape has been pressed, so that Tab moves the focus. */
  #leaving = false;

  /** @param {Element} root holds what the template called Editor renders */
  constructor(root) {
    this.source = find(root, "textarea", HTMLTextAreaElement);
    this.#gutter = find(root, ".gutter", HTMLElement);
    this.#underlay = find(root, ".underlay", HTMLElement);
    this.#colours = find(root, "[data-region=colours]", HTMLElement);
    this.#compiler = find(root, ".compiler", HTMLElement);
    this.#inGo = find(root, ".code", HTMLElement).dataset.language === "go";
    this.#completions = new Completions(this.source, find(root, ".completions", HTMLElement), (...change) => this.#replace(...change));
    this.source.addEventListener("keydown", (event) => this.#press(event));
    this.source.addEventListener("input", (event) => this.#typed(event));
    root.addEventListener("click", (event) => closest(event, "[data-format]") && this.#format());
    this.paint();
  }

  /** Draws the text beneath the textarea, in the server's colours for each line that it has seen. */
  paint() {
    const known = [...this.#colours.children];
    const lines = this.source.value.split("\n");
    const painted = lines.map((text, i) => {
      const same = known[i]?.textContent === text ? known[i] : known.find((line) => line.textContent === text && !line.className);
      return same?.cloneNode(true) ?? Object.assign(document.createElement("div"), { textContent: text });
    });
    this.#underlay.replaceChildren(...painted);
    this.#gutter.textContent = lines.map((_, i) => i + 1).join("\n");
    this.#tellMistake();
  }

  /** A mistake beside its line may be cut short, so the one at the caret, or else the first, is told in full. */
  #tellMistake() {
    const lines = all(":scope > div", this.#underlay);
    const caret = this.source.value.slice(0, this.source.selectionStart).split("\n").length - 1;
    const at = lines[caret].dataset.mistake ? caret : lines.findIndex((line) => line.dataset.mistake);
    const told = at < 0 ? "" : `Line ${at + 1}: ${lines[at].dataset.mistake}`;
    if (this.#compiler.textContent !== told) this.#compiler.textContent = told;
  }

  /** @param {string} text */
  setText(text) {
    this.#replace(0, this.source.value.length, text);
    this.#completions.close();
  }

  /** @param {Event} event */
  #typed(event) {
    this.paint();
    if (this.#inGo && event instanceof InputEvent && /^(insertText|deleteContentBackward)$/.test(event.inputType)) this.#completions.open();
    else this.#completions.close();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), checkPause);
  }

  /**
   * @param {string} path
   * @returns {Promise<{error?: string, colours?: string, source?: string}>} nothing if the text has changed meanwhile
   */
  async #ask(path) {
    const source = this.source.value;
    try {
      const answer = await (await fetch(path, { method: "POST", body: new URLSearchParams({ source }) })).json();
      return source === this.source.value ? answer : {};
    } catch {
      return { error: "acklab cannot be reached" };
    }
  }

  async #check() {
    const { colours } = await this.#ask("/editor/colours");
    if (colours === undefined) return;
    morph(this.#colours, colours);
    this.paint();
  }

  async #format() {
    const { error, source } = await this.#ask("/editor/format");
    if (error) this.#compiler.textContent = `It cannot be formatted: ${error}`;
    const [text, formatted] = [this.source.value, source?.trimEnd()];
    if (!formatted || formatted === text) return;
    // The caret stays after the same character, since gofmt changes little but spaces.
    const before = text.slice(0, this.source.selectionStart).replace(/\s/g, "").length;
    const caret = new RegExp(`^(\\s*\\S){0,${before}}`).exec(formatted)?.[0].length ?? 0;
    const scrolled = scrollY;
    this.setText(formatted);
    this.source.setSelectionRange(caret, caret);
    scrollTo(scrollX, scrolled);
  }

  /**
   * Replaces a stretch of the text in a way that the browser can undo.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  #replace(start, end, text) {
    this.source.focus();
    this.source.setSelectionRange(start, end);
    if (start === end && !text) return;
    // It is deprecated, but nothing else keeps the undo history.
    if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
      this.source.setRangeText(text, start, end, "end");
      this.source.dispatchEvent(new Event("input"));
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const mayLeave = this.#leaving;
    this.#leaving = event.key === "Escape" || (mayLeave && event.key === "Shift");
    if (this.#inGo && event.key === "s" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      void this.#format();
    }
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || (event.key === "Tab" && mayLeave)) return;
    if (this.#completions.press(event.key)) return event.preventDefault();
    const change = changeFor(this.source, event, this.#inGo);
    if (!change) return;
    event.preventDefault();
    this.#replace(change.start, change.end, change.text);
    if (change.select) this.source.setSelectionRange(...change.select);
  }
}
