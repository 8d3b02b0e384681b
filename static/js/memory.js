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
