// Hints and completions for the line being typed.
import { all } from "./dom.js";
import { expected, remaining, wordsOf } from "./syntax.js";

/** @import {Command} from "./syntax.js" */

/** @type {Command[]} */
let commands = [];
/** @type {Promise<void> | undefined} */
let loading;

/** Fetches the list of commands, unless it is there. Without it the console still sends. */
export function loadCommands() {
  loading ??= fetch("/api/commands")
    .then(async (response) => void (commands = await response.json()))
    .catch(() => (loading = undefined));
  return loading;
}

/**
 * @param {string[]} words
 * @returns {Command | undefined}
 */
function commandOf(words) {
  const names = [words.slice(0, 2).join(" "), words[0]].map((name) => name?.toUpperCase());
  return names.map((name) => commands.find((command) => command.name === name)).find(Boolean);
}

/** @param {string} word */
export function isCommand(word) {
  return commands.some(({ name }) => name.split(" ")[0] === word.toUpperCase());
}

/**
 * @param {Command} command
 * @param {string[]} words
 * @returns {string[]}
 */
function rest(command, words) {
  return remaining(command.args, words.slice(command.name.split(" ").length));
}

/**
 * The command that a line has so far, and the rest of its syntax, to be shown after the line.
 * @param {string} line
 * @returns {{command?: Command, hint: string}}
 */
export function describe(line) {
  const typed = wordsOf(line);
  const words = typed.filter(Boolean);
  const command = commandOf(/^help$/i.test(words[0]) ? words.slice(1) : words);
  if (!command || /^help$/i.test(words[0])) return { command, hint: "" };
  return { command, hint: (typed.at(-1) ? " " : "") + rest(command, words).join(" ") };
}

/**
 * What the board offers for an argument of that name.
 * @param {string} name
 * @returns {string[]}
 */
function onTheBoard(name) {
  if (/^(id|start|end)$/.test(name)) return all("#board [data-id]").map((chip) => chip.dataset.id ?? "");
  const kind = /^(key|channel|source|destination)$/.test(name) ? "key" : name;
  return all("#board [data-name]").filter((e) => e.dataset.name === kind).map((e) => e.textContent).filter((text) => /^[^\s"'…]+$/.test(text));
}

/**
 * The words that could stand in place of a line's last.
 * @param {string} line
 * @returns {{start: string, words: string[]}} start is the line without that word
 */
export function completions(line) {
  const before = wordsOf(line);
  const partial = before.pop() ?? "";
  if (/^help$/i.test(before[0])) before.shift();
  const command = commandOf(before);
  let options;
  if (command) {
    const { keywords, names } = expected(rest(command, before));
    options = [...names.flatMap(onTheBoard), ...keywords];
  } else {
    const prefix = before.map((word) => `${word.toUpperCase()} `).join("");
    options = commands.filter(({ name }) => name.startsWith(prefix)).map(({ name }) => name.slice(prefix.length).split(" ")[0]);
  }
  const words = [...new Set(options)].filter((word) => word.toUpperCase().startsWith(partial.toUpperCase()));
  return { start: line.slice(0, line.length - partial.length), words };
}
