// An exercise in a lesson. The server grades it, and sends back the parts of the page that change.
// web/internal/course/exercises.go has the other end.
import { all, closest, find } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { fieldsOf } from "./fields.js";
import { morph } from "./morph.js";

/** @typedef {{passed?: boolean, error?: string, regions?: Record<string, string>, revision?: string, newer?: string[]}} Answer */

/** How long a pause in the typing saves a program, in milliseconds. */
const savePause = 800;

export class Exercise {
  #card;
  /** @type {Editor | undefined} */
  #editor;
  /** @type {Draft | undefined} a stage keeps its own */
  #draft;
  /** @type {() => string[]} */
  #parts = () => [];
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
    if (card.querySelector("textarea")) this.#editor = new Editor(card);
    const form = card.querySelector("form");
    if (form) this.#keepDraft(form);
  }

  /** @param {HTMLFormElement} form */
  #keepDraft(form) {
    const { address, kind, language, revision, passing } = this.#card.dataset;
    const fields = fieldsOf(form, kind);
    const clean = this.#editor ? [this.#editor.source.defaultValue] : fields.read();
    const name = this.#editor || kind === "order" ? `${address}-${language}` : `${address}`;
    const draft = new Draft(name, fields, { clean, revision, passing: passing ? JSON.parse(passing) : undefined });
    this.#draft = draft;
    this.#parts = fields.read;
    form.after(draft.panel);
    const changed = () => {
      draft.keep();
      if (this.#editor) this.#saveSoon(savePause);
    };
    form.addEventListener("input", changed, { capture: true });
    draft.restore();
  }

  /** Whether leaving the page would lose some typing, or keep a program from the server. */
  get unsaved() {
    const draft = this.#draft;
    if (!draft?.changed) return false;
    return !draft.safe || (this.#editor !== undefined && !draft.undecided);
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

  #check() {
    const card = this.#card;
    if (card.ariaBusy || !this.#draft) return;
    card.ariaBusy = "true";
    this.#enqueue(async () => {
      this.#draft?.keep();
      if (!this.#draft?.undecided) await this.#send("POST", "/attempts", this.#parts());
      card.ariaBusy = null;
      const outcome = card.querySelector(".clash, .trouble:not(:empty), .result .verdict");
      outcome?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {number} delay */
  #saveSoon(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#enqueue(() => this.#save()), delay);
  }

  async #save() {
    if (!this.#editor || !this.#draft?.changed || this.#draft.undecided) return;
    if (!(await this.#send("PUT", "/program", this.#parts()))) this.#saveSoon(5 * savePause);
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
      const replaces = parts ? `&replaces=${this.#draft?.revision}` : "";
      const response = await this.#fetchInTurn(`${address}${path}?language=${language}${replaces}`, { method, body: parts && JSON.stringify({ parts }) });
      answer = await response.json();
    } catch {
      answer = { error: "the server cannot be reached, so this was not saved. Your answer is still here: try again in a moment" };
    }
    if (answer.newer) {
      this.#draft?.meet({ parts: answer.newer, revision: answer.revision ?? "", saved: true });
      return false;
    }
    if (parts && answer.revision) this.#draft?.saved(parts, answer.revision);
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
      trouble.classList.remove("queued");
    }
    return !answer.error;
  }

  /**
   * Asks again for as long as the server has no room to run the program, as when a whole class sends theirs at once.
   * @param {string} url
   * @param {{method: string, body?: string}} request
   */
  async #fetchInTurn(url, request) {
    for (;;) {
      const response = await fetch(url, request);
      const seconds = Number(response.headers.get("Retry-After"));
      if (!seconds) return response;
      const trouble = find(this.#card, ".trouble", HTMLElement);
      trouble.classList.add("queued");
      trouble.textContent = "Many programs are being checked just now. Yours is waiting for its turn.";
      await new Promise((resume) => setTimeout(resume, 1000 * seconds));
    }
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
    this.#draft?.keep();
  }
}
