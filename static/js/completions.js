// The list that offers go-redis's methods after "rdb.", and the fields inside one of its argument structs.
import { closest } from "./dom.js";

/** @typedef {{name: string, detail: string, insert: string}} Completion */

/**
 * The methods are under "", and each struct's fields under its name.
 * @type {Record<string, Completion[]>}
 */
let known = {};
/** @type {Promise<void> | undefined} */
let loading;

/** Without the list, the editor still edits. */
function load() {
  loading ??= fetch("/editor/completions")
    .then(async (response) => void (known = await response.json()))
    .catch(() => (loading = undefined));
  return loading;
}

const stringOrComment = /"(?:[^"\\\n]|\\.)*"?|`[^`]*`?|\/\/.*/g;

/**
 * @param {string} text all that is before the caret
 * @returns {{typed: string, options: Completion[]}}
 */
function optionsAfter(text) {
  let code = text.replace(stringOrComment, (found, at) => (at + found.length < text.length || !found.startsWith("//") ? '""' : "//"));
  const typed = /\w*$/.exec(code)?.[0] ?? "";
  code = code.slice(0, code.length - typed.length);
  let all = /\b(rdb|pipe|tx)\.$/.test(code) ? known[""] : undefined;
  if (!all && /[{,]\s*(""\s*)*$/.test(code)) {
    // What is left after the last open bracket is the literal that the caret is in.
    for (let before = ""; before !== code; ) [before, code] = [code, code.replace(/\{[^{}()]*\}|\([^{}()]*\)/g, "")];
    const [, struct = "?", given] = /redis\.(\w+)\{([^{(]*)$/.exec(code) ?? [];
    if (typed || !/,\s*$/.test(given)) all = Object.hasOwn(known, struct) ? known[struct].filter(({ name }) => !new RegExp(`\\b${name}:`).test(given)) : [];
  }
  return { typed, options: (all ?? []).filter(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase())) };
}

let lists = 0;

export class Completions {
  #source;
  #list;
  #insert;
  /** @type {Completion[]} */
  #options = [];
  #typed = "";
  #chosen = 0;

  /**
   * @param {HTMLTextAreaElement} source
   * @param {HTMLElement} list
   * @param {(start: number, end: number, text: string) => void} insert
   */
  constructor(source, list, insert) {
    this.#source = source;
    this.#list = list;
    this.#insert = insert;
    list.id = `completions-${++lists}`;
    source.addEventListener("focus", load);
    source.addEventListener("blur", () => this.close());
    source.addEventListener("click", () => this.close());
    // The textarea keeps the focus.
    list.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const option = closest(event, "li");
      if (option) this.#accept([...list.children].indexOf(option));
    });
  }

  /** Offers what fits at the caret. */
  open() {
    const before = this.#source.value.slice(0, this.#source.selectionStart);
    ({ typed: this.#typed, options: this.#options } = optionsAfter(before));
    this.#list.replaceChildren(...this.#options.map((option, i) => this.#draw(option, i)));
    this.#list.hidden = this.#options.length === 0;
    const lines = before.slice(0, before.length - this.#typed.length).split("\n");
    const tab = " ".repeat(Number(getComputedStyle(this.#source).tabSize));
    this.#list.style.setProperty("--caret-line", String(lines.length));
    this.#list.style.setProperty("--column", String(lines[lines.length - 1].replaceAll("\t", tab).length));
    this.#choose(0);
    if (!this.#list.hidden) this.#list.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.#options = [];
    this.#list.hidden = true;
    this.#source.removeAttribute("aria-activedescendant");
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the list has used it
   */
  press(key) {
    const count = this.#options.length;
    if (count === 0) return false;
    if (key === "ArrowDown" || key === "ArrowUp") this.#choose((this.#chosen + (key === "ArrowDown" ? 1 : count - 1)) % count);
    // After a bare "{", Enter is for a new line.
    else if (key === "Tab" || (key === "Enter" && (this.#typed || this.#chosen > 0))) this.#accept(this.#chosen);
    else if (key === "Escape") this.close();
    else {
      if (/^(Arrow|Home|End|Page|Enter)/.test(key)) this.close();
      return false;
    }
    return true;
  }

  /**
   * @param {Completion} option
   * @param {number} i
   */
  #draw({ name, detail }, i) {
    const item = Object.assign(document.createElement("li"), { id: `${this.#list.id}-${i}`, role: "option" });
    item.append(name, Object.assign(document.createElement("small"), { textContent: detail }));
    return item;
  }

  /** @param {number} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    const items = [...this.#list.children];
    items.forEach((item, i) => (item.ariaSelected = String(i === chosen)));
    if (items.length === 0) return this.close();
    items[chosen].scrollIntoView({ block: "nearest" });
    this.#source.setAttribute("aria-activedescendant", items[chosen].id);
  }

  /** @param {number} i */
  #accept(i) {
    const caret = this.#source.selectionStart;
    this.#insert(caret - this.#typed.length, caret, this.#options[i].insert);
  }
}
