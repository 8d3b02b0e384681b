// The page's connection. The address holds the whole run, so any server can
// take it up again after a break. web/internal/stage/updates.go has the other end.

/** @typedef {{op: string, frame?: number, choice?: number, ballot?: string, step?: Record<string, string>, view?: View}} Request */
/** @typedef {{diagram: boolean}} View what is drawn only on request */
/**
 * @typedef {object} Place
 * @property {string} url
 * @property {boolean} live it is a live sandbox, which has no frames to move between
 * @property {number} frame
 * @property {number} last
 * @property {boolean} held a question waits for its answer
 * @property {boolean} acting more frames of an action follow
 * @property {boolean} quiet
 * @property {number} read milliseconds for which the caption should have been on show
 * @property {string} mover
 * @property {View} view
 */
/** @typedef {{op?: string, error?: string, final?: boolean, outage?: string, regions?: Record<string, string>, place?: Place, votes?: Record<string, number>}} Update */

/** @typedef {(string | [number, number])[]} Patch new text, and runs of the pieces that a region had */

/**
 * @param {string} before
 * @param {Patch} patch
 * @returns {string}
 */
function applied(before, patch) {
  const pieces = before.split(/(?<=<\/div>)/);
  return patch.flatMap((part) => (typeof part === "string" ? part : pieces.slice(...part))).join("");
}

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  /** The server has said why it refuses this page, which is more use than "Reconnecting". */
  #refused = false;
  /** @type {((update: Update) => void)[]} */
  #waiting = [];
  #onUpdate;
  #onBreak;

  /** The address of the frame on show. */
  address;

  /**
   * @param {(update: Update) => void} onUpdate
   * @param {(lost: boolean) => void} onBreak called when the run on show cannot go on
   * @param {string} [address] of the run, if it is not the page's own
   */
  constructor(onUpdate, onBreak, address = location.pathname + location.search) {
    this.address = address;
    this.#onUpdate = onUpdate;
    this.#onBreak = onBreak;
    this.#connect();
  }

  /**
   * Resolves with the answer, once the page shows it.
   * @param {Request} request
   * @returns {Promise<Update>}
   */
  send(request) {
    const socket = this.#socket;
    const text = JSON.stringify(request);
    if (text.length > 64_000) return Promise.resolve({ error: "that is too long to send: the limit is 64,000 characters" });
    if (socket?.readyState === WebSocket.OPEN) socket.send(text);
    else if (socket?.readyState === WebSocket.CONNECTING) socket.addEventListener("open", () => socket.send(text));
    else return Promise.resolve(unsent);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #connect() {
    const url = new URL(this.address, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.pathname += "/socket";
    const socket = new WebSocket(url);
    this.#socket = socket;
    /** @type {Record<string, string>} each region, as this connection last sent it */
    const received = {};
    let heard = false;
    let final = false;
    socket.onmessage = (message) => {
      /** @type {Omit<Update, "regions"> & {regions?: Record<string, Patch>}} */
      const sent = JSON.parse(message.data);
      /** @type {Record<string, string>} */
      const regions = {};
      for (const [id, patch] of Object.entries(sent.regions ?? {})) regions[id] = received[id] = applied(received[id] ?? "", patch);
      const update = { ...sent, regions };
      heard = true;
      final = update.final ?? false;
      this.#failures = 0;
      this.#refused = final;
      this.address = update.place?.url ?? this.address;
      this.#onUpdate(update);
      if (update.op) this.#waiting.shift()?.(update);
    };
    socket.onclose = () => {
      this.#onBreak(!this.#refused);
      for (const resolve of this.#waiting.splice(0)) resolve(unsent);
      if (final) return;
      if (!heard && this.#failures % 4 <= 1) void this.#askWhy();
      // The jitter keeps a whole room from coming back at one instant.
      const delay = Math.min(250 * 2 ** this.#failures++, 2000) * (0.75 + Math.random() / 2);
      setTimeout(() => this.#connect(), delay);
    };
  }

  /** A browser does not tell why a socket was refused, but the page's own address does. */
  async #askWhy() {
    const response = await fetch(this.address, { headers: { Accept: "application/json" } }).catch(() => undefined);
    /** @type {Update | undefined} */
    const refusal = response?.ok ? undefined : await response?.json().catch(() => undefined);
    if (this.#socket?.readyState === WebSocket.OPEN) return;
    this.#refused = Boolean(refusal);
    if (refusal) this.#onUpdate(refusal);
  }
}

/** @type {Update} */
const unsent = { error: "not sent: acklab cannot be reached" };
