// Stands in for socket.js in an exported file, and answers from frames that were rendered ahead.
import { all, byId } from "./dom.js";

/** @import {Place, Request, Update} from "./socket.js" */
/** @typedef {{regions: Record<string, number[]>, place: Place, answers?: string[]}} Frame its regions are numbers of pieces */
/** @typedef {{pieces: string[], frames: Frame[]}} Recording */

/**
 * @param {string} text JSON, gzipped, in base 64
 * @returns {Promise<Recording>} each of whose frames has all of its regions
 */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  /** @type {Recording} */
  const { pieces, frames } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const [i, frame] of frames.entries()) frame.regions = { ...frames[i - 1]?.regions, ...frame.regions };
  return { pieces, frames };
}

export class Socket {
  /** @type {Frame[]} */
  #frames = [];
  /** @type {string[]} */
  #pieces = [];
  #at = 0;
  /** @type {Map<number, number>} the choice made at each frame with a question */
  #answers = new Map();
  #onUpdate;
  #onBreak;

  get address() {
    return location.href;
  }

  /**
   * @param {(update: Update) => void} onUpdate
   * @param {(lost: boolean) => void} onBreak
   */
  constructor(onUpdate, onBreak) {
    this.#onUpdate = onUpdate;
    this.#onBreak = onBreak;
    addEventListener("hashchange", () => this.#load());
    queueMicrotask(() => this.#load());
  }

  /** Shows the replay that the address names, or else the report if there is one. */
  async #load() {
    const report = document.getElementById("report");
    const recording = all("template[data-run]").find(({ dataset }) => !report || dataset.run === location.hash);
    if (report) report.hidden = Boolean(recording);
    byId("stage", HTMLElement).hidden = !recording;
    this.#onBreak(false);
    const { pieces, frames } = recording ? await unpack(recording.dataset.frames ?? "") : { pieces: [], frames: [] };
    this.#pieces = pieces;
    this.#frames = frames;
    this.#answers.clear();
    await this.send({ op: "seek", frame: 0 });
  }

  /**
   * @param {Request} request
   * @returns {Promise<Update>}
   */
  async send({ op, frame = 0, choice = 0 }) {
    if (this.#frames.length === 0) return {};
    const held = () => Boolean(this.#frames[this.#at].answers) && !this.#answers.has(this.#at);
    if (op === "answer" && held()) this.#answers.set(this.#at, choice);
    else if (op === "seek") this.#at = frame;
    else if (op === "back") this.#at = this.#past(-1);
    else if (op === "step" && !held()) this.#at = this.#past(1);
    else if (op === "next" && !held()) this.#at++;
    this.#at = Math.max(0, Math.min(this.#at, this.#frames.length - 1));

    const { regions: cut, place, answers } = this.#frames[this.#at];
    const regions = Object.fromEntries(Object.entries(cut).map(([id, numbers]) => [id, numbers.map((n) => this.#pieces[n]).join("")]));
    const caption = answers?.[this.#answers.get(this.#at) ?? -1] ?? regions.caption;
    const update = { op, regions: { ...regions, caption }, place: { ...place, held: held() } };
    this.#onUpdate(update);
    return update;
  }

  /**
   * The next frame in a direction, past any stretch of quiet ones.
   * @param {-1 | 1} direction
   * @returns {number}
   */
  #past(direction) {
    let at = this.#at + direction;
    while (this.#frames[at]?.place.quiet && this.#frames[at + 1]?.place.quiet) at += direction;
    return at;
  }
}
