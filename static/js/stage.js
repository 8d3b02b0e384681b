// Wires the stage together: controls send requests, and updates redraw regions.
import { openChooser } from "./chooser.js";
import { copyText } from "./clipboard.js";
import { insert, openConsole } from "./console.js";
import { all, byId, closest, grades } from "./dom.js";
import { watchLanguageSwitch } from "./language.js";
import { followLog } from "./log.js";
import { morph } from "./morph.js";
import { animate, followLines, survey } from "./motion.js";
import { say, warn } from "./notices.js";
import { Playback } from "./playback.js";
import { abandonRun, keepPrediction, keepRun, keptPrediction, keptRun } from "./resume.js";
import { Socket } from "./socket.js";
import { refreshTip } from "./tips.js";
import { adopt, choose, followDiagram, wantedView } from "./views.js";
import { forgetVotes, markVotes, revealPoll, vote } from "./votes.js";

/** @import {Update} from "./socket.js" */

/** The run that the browser has kept, until the stage shows it. */
let resuming = keptRun();
const socket = new Socket(show, interrupt, resuming);
const playback = new Playback((request) => socket.send(request));
const stage = byId("stage", HTMLElement);
const live = stage.matches(".live");
const audience = stage.matches(".audience");
const inRoom = audience || stage.matches(".presenting");
const lobby = document.getElementById("lobby");
const chooser = document.getElementById("chooser");
let addressTimer = 0;

// After a reload, the browser would otherwise scroll away from a poll.
if (inRoom) history.scrollRestoration = "manual";

watchLanguageSwitch();
// A lesson is the only page that may frame a stage.
document.documentElement.classList.toggle("embedded", parent !== window);

/** @param {boolean} lost */
function interrupt(lost) {
  playback.pause();
  forgetVotes();
  if (lost) warn("The connection to acklab is lost. Reconnecting…");
}

/** @param {Update} update */
function show({ op, error, final, outage, regions = {}, place, votes }) {
  if (resuming && error && !place) return abandonRun();
  if (place) {
    resuming = undefined;
    keepRun(place);
  }
  // A question that has been answered before is not drawn. The same answer is given, and its verdict is.
  const predicted = place?.held && !error && !outage ? keptPrediction(regions.caption) : null;
  if (predicted !== null) {
    delete regions.caption;
    void socket.send({ op: "answer", choice: predicted });
  }
  const before = survey();
  const words = all(".words")[0];
  const focused = document.activeElement;
  for (const [id, html] of Object.entries(regions)) morph(byId(id, Element), html);
  if (place && inRoom) adopt(place.view);
  if (regions.heading !== undefined) document.title = `${byId("heading", HTMLElement).textContent.trim()} · acklab`;
  if (audience) markVotes(votes);
  if (regions.log !== undefined) followLog(Boolean(op) || audience);
  if (regions.diagram !== undefined) followDiagram(Boolean(op) || audience);
  if (regions.workers !== undefined) followLines();
  if (focused && !focused.isConnected) all("#continue, #goal #onward")[0]?.focus();
  if (inRoom) revealPoll();
  refreshTip();

  if (place) {
    const forward = place.live || op === "next" || op === "step" || op === "act" || (audience && place.frame > Number(stage.dataset.frame));
    if (forward && !wantedView().diagram) animate(before, place.mover, playback.beat);
    // A new connection knows nothing of what was chosen.
    const view = wantedView();
    const undrawn = view.diagram && !place.view.diagram;
    if (undrawn && !op && !error && !outage) void socket.send({ op: "view", view });
    playback.arrive(place, !words?.isConnected, Boolean(op));
    document.getElementById("own-tab")?.setAttribute("href", place.url);
    // Browsers limit how often a page may change its address.
    clearTimeout(addressTimer);
    if (!live && !inRoom) addressTimer = setTimeout(keepAddress, op === "act" ? 0 : 200);
  }
  if (op === "grade") grades().postMessage(null);
  if (op === "offer" && !error) say("Offered. Your instructor can now put this run on the projector.");
  if (error || outage) playback.pause();
  const passing = !final && (place || op === "vote");
  if (outage) warn(`${outage}. Your run is safe, and goes on when Redis is back.`);
  else warn(error && !passing ? error : "");
  if (error && op !== "act" && passing) say(error);
}

/** @param {string} view */
function switchTo(view) {
  choose(view);
  followLines();
  void socket.send({ op: "view", view: wantedView() });
}

function keepAddress() {
  history.replaceState(null, "", socket.address);
}

/** @param {Record<string, string>} step */
async function act(step) {
  const { error } = await playback.act(step);
  if (error) say(error);
}

/**
 * @param {string} text
 * @param {string} done what to say once it is copied
 */
async function copy(text, done) {
  if (await copyText(text)) say(done);
  else prompt("Copy this:", text);
}

/** @param {number} choice */
function predict(choice) {
  keepPrediction(choice);
  return socket.send({ op: "answer", choice });
}

function share() {
  keepAddress();
  return copy(location.href, live ? "Link copied. It opens this same sandbox." : "Link copied. It replays this run, to this frame.");
}

/**
 * What a click does, by the selector of its control.
 * @type {Record<string, (value: string) => unknown>}
 */
const ownClicks = {
  "#play, [data-play]": () => playback.toggle(),
  "#first": () => playback.seek(0),
  "#back": () => playback.move("back"),
  "#step": () => playback.move("step"),
  "#share": share,
  "#copy": () => copy(byId("cli", HTMLElement).textContent, "Copied. Paste it into a terminal."),
  "#to-lecture button, #to-previous button": () => playback.pause(),
  "[data-continue]": () => playback.proceed(),
  "[data-seek]": (frame) => playback.seek(Number(frame)),
  "[data-act]": (step) => act(JSON.parse(step)),
  "[data-op]": (op) => socket.send({ op }),
  "[data-choice]": (choice) => predict(Number(choice)),
  "[data-view]": (view) => switchTo(view),
  "[data-id]": insert,
};

/** @param {string} choice */
async function castVote(choice) {
  const { op, error } = await socket.send(vote(Number(choice)));
  if (error && !op) say("Your vote was not confirmed. Try again when the connection is back.");
}

const clicks = audience ? { "[data-choice]": castVote } : ownClicks;

document.addEventListener("click", (event) => {
  // A stage inside a lesson stays there.
  closest(event, ".embedded a[href]")?.setAttribute("target", "_blank");
  for (const [selector, handle] of Object.entries(clicks)) {
    const control = closest(event, selector);
    if (control) handle(control.getAttribute(selector.slice(1, -1)) ?? "");
  }
});

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || !event.target.matches(".starter")) return;
  event.preventDefault();
  void act(Object.fromEntries([...new FormData(event.target)].map(([key, value]) => [key, String(value)])));
});

/** @type {Record<string, () => unknown>} */
const keys = {
  " ": () => playback.toggle(),
  ArrowRight: () => playback.move("step"),
  PageDown: () => playback.move("step"),
  ArrowLeft: () => playback.move("back"),
  PageUp: () => playback.move("back"),
  Home: () => playback.seek(0),
  End: () => playback.seek(Number.MAX_SAFE_INTEGER),
};

/**
 * The keys that a live sandbox has too.
 * @type {Record<string, () => unknown>}
 */
const liveKeys = {
  "/": () => byId("command", HTMLInputElement).focus(),
  v: () => switchTo(wantedView().diagram ? "board" : "diagram"),
  j: () => lobby?.togglePopover(),
  l: () => all("#to-lecture button").at(0)?.click(),
};

// A button that was clicked keeps the focus. Space is then still for playback,
// unless the button was reached by keyboard.
let pointing = false;
document.addEventListener("pointerdown", () => (pointing = true));

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") pointing = false;
  if (stage.hidden || event.altKey || event.ctrlKey || event.metaKey) return;
  const clicker = event.key.startsWith("Page");
  if (!clicker && closest(event, "#command, select, #chooser")) return;
  if (event.key === " " && !pointing && closest(event, "button")) return;
  const choice = all("[data-choice]").find((button) => button.querySelector("kbd")?.textContent === event.key.toUpperCase());
  let handle = audience ? undefined : (liveKeys[event.key.toLowerCase()] ?? (live ? undefined : keys[event.key]));
  if (choice) handle = () => choice.click();
  if (lobby?.matches(":popover-open") && keys[event.key]) handle = () => lobby.hidePopover();
  if (!handle) return;
  event.preventDefault();
  handle();
});

openConsole((step) => playback.act(step));
if (lobby?.matches("[data-empty]")) lobby.showPopover();
if (chooser) openChooser(chooser, () => playback.pause());
