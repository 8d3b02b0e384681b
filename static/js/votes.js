// A student's own votes. A poll's HTML is the same for the whole class, so each page marks its own.
import { all } from "./dom.js";

/** @import {Request} from "./socket.js" */

/** @type {Record<string, number>} */
let cast = {};

/** The ballot and the phase of the poll that was last on show. */
let lastPoll = "";

/** Scrolls to a poll that has just opened or moved on. In between, the page is the reader's to scroll. */
export function revealPoll() {
  const poll = all("[data-ballot]").at(0);
  const now = poll ? `${poll.dataset.ballot} ${poll.dataset.phase}` : "";
  if (poll && now !== lastPoll) {
    const { top, bottom } = poll.getBoundingClientRect();
    const floor = all(".transport")[0].getBoundingClientRect().top;
    if (top < 0 || bottom > floor) poll.scrollIntoView({ block: "start", behavior: "instant" });
  }
  lastPoll = now;
}

/** A new connection starts with no votes, and is told of any that there are. */
export function forgetVotes() {
  cast = {};
}

/** @param {Record<string, number>} [confirmed] all the choices that the server has kept, by ballot */
export function markVotes(confirmed) {
  cast = confirmed ?? cast;
  for (const poll of all("[data-ballot]")) {
    const choice = cast[poll.dataset.ballot ?? ""];
    for (const option of all("[data-option]", poll)) {
      option.classList.toggle("chosen", Number(option.dataset.option) === choice);
      // A button that was disabled would lose the focus.
      if (option instanceof HTMLButtonElement) option.ariaDisabled = String(choice !== undefined);
    }
  }
}

/**
 * @param {number} choice
 * @returns {Request}
 */
export function vote(choice) {
  return { op: "vote", ballot: all("[data-ballot]")[0]?.dataset.ballot, choice };
}
