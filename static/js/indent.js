// What Tab, Enter, Backspace and a closing bracket do in a program.

/** @typedef {{start: number, end: number, text: string, select?: [number, number]}} Change */

/**
 * @param {HTMLTextAreaElement} source
 * @param {KeyboardEvent} event
 * @param {boolean} inGo
 * @returns {Change | undefined} nothing for a key that the browser is to deal with
 */
export function changeFor(source, { key, shiftKey }, inGo) {
  const { value, selectionStart: from, selectionEnd: to } = source;
  const indent = inGo ? "\t" : "    ";
  const start = value.slice(0, from).lastIndexOf("\n") + 1;
  const before = value.slice(start, from);
  if (key === "Tab") return shift(source, start, shiftKey ? "" : indent);
  if (key === "Enter") {
    const opens = inGo ? /[{(:]\s*(\/\/.*)?$/ : /:\s*(#.*)?$/;
    return { start: from, end: to, text: `\n${/^[ \t]*/.exec(before)?.[0]}${opens.test(before) ? indent : ""}` };
  }
  if (key === "Backspace" && from === to && /^ +$/.test(before)) return { start: from - (before.length % 4 || 4), end: to, text: "" };
  if (inGo && (key === "}" || key === ")") && /^\t+$/.test(before)) return { start: from - 1, end: to, text: key };
}

/**
 * Moves the selected lines in by an indent, or out if that is "".
 * @param {HTMLTextAreaElement} source
 * @param {number} start of the first line
 * @param {string} indent
 * @returns {Change}
 */
function shift({ value, selectionStart: from, selectionEnd: to }, start, indent) {
  const rest = value.indexOf("\n", to > from ? to - 1 : to);
  const end = rest < 0 ? value.length : rest;
  const lines = value.slice(start, end);
  const text = indent ? lines.replace(/^/gm, indent) : lines.replace(/^(\t| {1,4})/gm, "");
  const caret = Math.max(start, from + text.length - lines.length);
  return { start, end, text, select: from === to ? [caret, caret] : [start, start + text.length] };
}
