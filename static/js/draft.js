// An answer that is being made. The browser keeps it until the server has it, and no version of it ever replaces
// one that this tab has not seen: the student chooses between them, and the other is set aside.
import { make } from "./dom.js";
import { keepWork, recallWork } from "./memory.js";

/**
 * @typedef {object} Version
 * @property {string[]} parts
 * @property {string} revision of the server's answer from which it was made
 * @property {string} [writer] the visit to a page that wrote it
 * @property {boolean} [saved] it is the server's answer
 */
/** @typedef {{read: () => string[], write: (parts: string[]) => void}} Fields */

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * A page is drawn without the empty lines at the end of a program.
 * @param {string[]} parts
 */
function trimmed(parts) {
  return parts.map((part) => part.trimEnd());
}

export class Draft {
  /** Lists the other versions. Its owner puts it in the page. */
  panel = make("div", { className: "versions" });
  writer = Math.random().toString(36).slice(2);
  /** Whether the browser has what the fields hold. */
  safe = true;
  revision;
  #name;
  #fields;
  /** What the fields hold when there is nothing to keep. */
  #clean;
  /** @type {Version | null} what the browser had when this tab last looked */
  #seen;
  /** @type {{other: Version, own: string[]} | undefined} until the student has chosen */
  #clash;
  /** @type {string[][]} set aside, but refused by the browser's storage */
  #unstored = [];
  /** @type {string[] | undefined} */
  #passing;

  /**
   * @param {string} name
   * @param {Fields} fields
   * @param {{clean: string[], revision?: string, passing?: string[]}} server what it has, and an earlier answer that passed
   */
  constructor(name, fields, { clean, revision = "", passing }) {
    this.#name = name;
    this.#fields = fields;
    this.#clean = clean;
    this.revision = revision;
    this.#passing = passing;
    this.#seen = recallWork(`draft-${name}`);
  }

  /** Whether the fields hold something that the server lacks. */
  get changed() {
    return !same(this.#fields.read(), this.#clean);
  }

  /** Whether the student has yet to choose between two versions. Nothing may be saved meanwhile. */
  get undecided() {
    return this.#clash !== undefined;
  }

  /**
   * Puts what the browser has kept into the fields, as the page opens.
   * @param {string} [writer] of the text that the page has opened with, if that is an edit
   */
  restore(writer) {
    const kept = this.#seen;
    if (!kept || same(kept.parts, this.#fields.read())) {
      if (kept) this.keep();
    } else if (kept.revision !== this.revision) {
      if (this.#setAside(kept.parts)) this.#store(null);
    } else if (this.changed && kept.writer !== writer && !same(trimmed(kept.parts), trimmed(this.#fields.read()))) {
      this.meet(kept);
    } else {
      this.#fields.write(kept.parts);
    }
    this.#draw();
  }

  /** Keeps what the fields hold. Call it at each change. */
  keep() {
    const parts = this.#fields.read();
    if (this.#clash) {
      this.#discard(this.#clash.own);
      this.#clash.own = parts;
      this.safe = this.#setAside(parts);
      return;
    }
    /** @type {Version | null} */
    const kept = recallWork(`draft-${this.#name}`);
    if (kept && !same(kept.parts, this.#seen?.parts) && !same(kept.parts, parts)) this.meet(kept);
    else this.safe = this.#store(this.changed ? { parts, revision: this.revision, writer: this.writer } : null);
  }

  /**
   * Takes note that the server has an answer of this tab's.
   * @param {string[]} parts
   * @param {string} revision
   */
  saved(parts, revision) {
    this.#clean = parts;
    this.revision = revision;
    this.keep();
  }

  /**
   * Asks the student to choose between the fields and a version from elsewhere.
   * @param {Version} other
   */
  meet(other) {
    const own = this.#fields.read();
    this.safe = this.#setAside(own);
    if (this.safe && same(recallWork(`draft-${this.#name}`)?.parts, own)) this.#store(null);
    this.#clash = { other, own };
    this.#draw();
    this.panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} keepOwn */
  #decide(keepOwn) {
    if (!this.#clash) return;
    const { other, own } = this.#clash;
    this.#clash = undefined;
    if (other.saved) this.#clean = other.parts;
    else if (other.revision !== this.revision) this.#clean = [];
    this.revision = other.revision;
    // The other tab may have gone on meanwhile. Then what it has now is met in turn.
    if (!other.saved) this.#seen = other;
    if (keepOwn) this.#swap(other.parts, own);
    else this.#swap(own, other.parts);
  }

  /**
   * @param {string[]} aside
   * @param {string[]} shown
   */
  #swap(aside, shown) {
    this.#setAside(aside);
    this.#discard(shown);
    this.#fields.write(shown);
    this.#draw();
    this.panel.querySelector("summary")?.focus();
  }

  /** @param {Version | null} version */
  #store(version) {
    const stored = keepWork(`draft-${this.#name}`, version);
    if (stored) this.#seen = version;
    return stored;
  }

  /** @returns {string[][]} */
  #aside() {
    return [...(recallWork(`aside-${this.#name}`) ?? []), ...this.#unstored];
  }

  /** @param {string[][]} versions */
  #putAside(versions) {
    const stored = keepWork(`aside-${this.#name}`, versions.length > 0 ? versions : null);
    this.#unstored = stored ? [] : versions;
    return stored;
  }

  /** @param {string[]} parts */
  #setAside(parts) {
    return this.#putAside([...this.#aside().filter((other) => !same(other, parts)), parts]);
  }

  /** @param {string[]} parts */
  #discard(parts) {
    this.#putAside(this.#aside().filter((other) => !same(other, parts)));
  }

  #draw() {
    const shown = this.#fields.read();
    if (this.#clash) {
      const why = make("p", { role: "alert" }, make("b", {}, "You have another version of this, from another tab or visit."), " Choose which to go on with. You keep both.");
      const choices = [button("Use the other version", () => this.#decide(false)), button("Keep this one", () => this.#decide(true))];
      // A long program may have pushed the choice out of sight.
      const reminder = button("Two versions: choose one", () => choices[0].focus());
      reminder.className = "reminder";
      this.panel.replaceChildren(make("div", { className: "clash" }, why, ...preview(this.#clash.other.parts, shown, choices), reminder));
      scrollToDifference(this.panel);
      return;
    }
    /** @param {string[]} parts */
    const bringBack = (parts) => button("Bring it back", () => this.#swap(this.#fields.read(), parts));
    /** @param {string[]} parts */
    const discard = (parts) =>
      button("Discard it", () => {
        this.#discard(parts);
        this.#draw();
      });
    const others = this.#aside().filter((parts) => !same(parts, shown) && !same(parts, this.#passing));
    const entries = others.map((parts) => entry("Another version of yours, set aside", preview(parts, shown, [bringBack(parts), discard(parts)])));
    if (this.#passing && !same(this.#passing, shown)) entries.push(entry("Your answer that passed", preview(this.#passing, shown, [bringBack(this.#passing)])));
    this.panel.replaceChildren(...entries);
  }
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

/**
 * Shows a version, and marks its lines that the fields lack.
 * @param {string[]} parts
 * @param {string[]} shown in the fields
 * @param {HTMLElement[]} buttons
 */
function preview(parts, shown, buttons) {
  const known = new Set(shown.join("\n").split("\n"));
  const lines = (parts.join("\n") || "(empty)").split("\n").flatMap((line) => ["\n", known.has(line) ? line : make("mark", {}, line)]);
  return [make("pre", { tabIndex: 0 }, ...lines.slice(1)), make("div", { className: "links" }, ...buttons)];
}

/** @param {Element} around a preview */
function scrollToDifference(around) {
  const text = around.querySelector("pre");
  text?.scrollTo(0, (text.querySelector("mark")?.offsetTop ?? 0) - text.clientHeight / 3);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} content
 */
function entry(title, content) {
  const details = make("details", {}, make("summary", {}, title), ...content);
  details.addEventListener("toggle", () => scrollToDifference(details));
  return details;
}
