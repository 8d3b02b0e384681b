// What the browser remembers for its visitor. Where it forbids storage, nothing outlasts the page.

/**
 * @param {string} name
 * @returns {string | null}
 */
export function recall(name) {
  try {
    return localStorage.getItem(`acklab-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value null forgets it
 * @returns {boolean} whether the browser took it
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`acklab-${name}`);
    else localStorage.setItem(`acklab-${name}`, value);
    return true;
  } catch {
    return false;
  }
}

/** The names of a student's own work start with this, and those of their settings do not. */
const work = "work-";

/**
 * @param {string} name
 * @returns {any} what keepWork was given, or null
 */
export function recallWork(name) {
  try {
    return JSON.parse(recall(work + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value null forgets it
 * @returns {boolean} whether the browser took it
 */
export function keepWork(name, value) {
  return remember(work + name, value === null ? null : JSON.stringify(value));
}

/** Leaves nothing of this student for the browser's next user. */
export function forgetWork() {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(`acklab-${work}`) || key === "acklab.console.history") localStorage.removeItem(key);
    }
  } catch {
    // Then nothing was kept.
  }
}
