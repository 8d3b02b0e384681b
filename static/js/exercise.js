// An exercise in a lesson. The server grades it, and sends back the parts of the page that change.
// web/internal/course/exercises.go has the other end.
import { all, closest, find } from "./dom.js";
import { Editor } from "./editor.js";
import { morph } from "./morph.js";

/** @typedef {{passed?: boolean, error?: string, regions?: Record<string, string>}} Answer */

/** How long a pause in the typing saves a program, in milliseconds. */
const savePause = 800;

export class Exercise {
  #card;
  /** @type {Editor | undefined} */
  #editor;
  /** The program that the server has. */
  #saved = "";
  #timer = 0;
  /** Requests go one at a time, so that a late answer cannot cover a newer one. */
  #queue = Promise.resolve();

  /** @param {HTMLElement} card */
  constructor(card) {
    this.#card = card;
    card.addEventListener("click", (event) => this.#click(event));
    card.addEventListener("submit", (event) => {
      if (event.submitter?.hasAttribute("formaction")) return; // a download
      event.preventDefault();
      this.#check();
    });
    card.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#check();
    });
    if (card.querySelector("textarea")) {
      this.#editor = new Editor(card);
      this.#saved = this.#editor.source.defaultValue;
      this.#editor.source.addEventListener("input", () => this.#saveSoon(savePause));
    }
  }

  /** Whether leaving the page would lose some typing. */
  get unsaved() {
    return this.#editor !== undefined && this.#editor.source.value !== this.#saved;
  }

  /** Does not wait for a pause in the typing. */
  saveNow() {
    this.#enqueue(() => this.#save());
    return this.#queue;
  }

  /** Catches up with what was graded on a stage. */
  refresh() {
    if (this.#card.querySelector("iframe")) this.#enqueue(() => this.#send("GET", ""));
  }

  /** @returns {string[]} */
  #parts() {
    const card = this.#card;
    if (this.#editor) return [this.#editor.source.value];
    const form = new FormData(find(card, "form", HTMLFormElement));
    if (card.dataset.kind === "order") return all(".used [data-piece]", card).map((piece) => piece.dataset.piece ?? "");
    if (card.dataset.kind === "sort") return all("[role=radiogroup]", card).map((_, i) => String(form.get(`item-${i}`) ?? ""));
    return form.getAll("part").map(String);
  }

  #check() {
    const card = this.#card;
    if (card.ariaBusy || !card.querySelector("form")) return;
    card.ariaBusy = "true";
    this.#enqueue(async () => {
      await this.#send("POST", "/attempts", this.#parts());
      card.ariaBusy = null;
      const outcome = card.querySelector(".trouble:not(:empty), .result .verdict");
      outcome?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {number} delay */
  #saveSoon(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#enqueue(() => this.#save()), delay);
  }

  async #save() {
    if (!this.unsaved) return;
    const parts = this.#parts();
    if (await this.#send("PUT", "/program", parts)) this.#saved = parts[0];
    else this.#saveSoon(5 * savePause);
  }

  /** @param {() => Promise<unknown>} request */
  #enqueue(request) {
    this.#queue = this.#queue.then(async () => void (await request()));
  }

  /**
   * @param {string} method
   * @param {string} path after the exercise's address
   * @param {string[]} [parts]
   * @returns {Promise<boolean>} whether all went well
   */
  async #send(method, path, parts) {
    /** @type {Answer} */
    let answer;
    try {
      const { address, language } = this.#card.dataset;
      const response = await fetch(`${address}${path}?language=${language}`, { method, body: parts && JSON.stringify({ parts }) });
      answer = await response.json();
    } catch {
      answer = { error: "the server cannot be reached, so this was not saved. Your answer is still here: try again in a moment" };
    }
    for (const [name, html] of Object.entries(answer.regions ?? {})) {
      const selector = `[data-region=${name}]`;
      const region = this.#card.querySelector(selector) ?? document.querySelector(`.bar ${selector}`);
      if (region) morph(region, html);
    }
    this.#editor?.paint();
    // What a save has to say must not wipe out why a result was not kept.
    const trouble = find(this.#card, ".trouble", HTMLElement);
    if (answer.error || method === "POST" || trouble.dataset.from === method) {
      trouble.textContent = answer.error ? `${answer.error[0].toUpperCase()}${answer.error.slice(1)}.` : "";
      trouble.dataset.from = method;
    }
    return !answer.error;
  }

  /** @param {Event} event */
  #click(event) {
    const button = closest(event, "button");
    if (!(button instanceof HTMLButtonElement)) return;
    const { hints, reset, move } = button.dataset;
    if (hints) this.#enqueue(() => this.#hint(button, Number(hints)));
    else if (reset !== undefined) this.#editor?.setText(reset);
    else if (move) this.#move(button, move);
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {number} most
   */
  async #hint(button, most) {
    const count = Math.min(most, all(".hints > li", this.#card).length + 1);
    if ((await this.#send("GET", `/hints/${count}`)) && count === most) button.ariaDisabled = "true";
  }

  /**
   * Moves a piece of a program.
   * @param {HTMLButtonElement} button
   * @param {string} way
   */
  #move(button, way) {
    const piece = /** @type {Element} */ (button.parentElement);
    if (way === "up") piece.previousElementSibling?.before(piece);
    else if (way === "down") piece.nextElementSibling?.after(piece);
    else find(this.#card, piece.closest(".used") ? ".spare" : ".used", HTMLElement).append(piece);
    button.focus();
  }
}
