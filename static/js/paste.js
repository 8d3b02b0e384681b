// Finds the commands in what was copied from a tutorial or a terminal.

/**
 * @typedef {object} Pasted
 * @property {string[]} commands
 * @property {string[]} unsent lines that may be commands, and are not sent
 * @property {string[]} ignored lines that are taken for replies or prose
 * @property {string[]} notes on what was changed
 */

/** What redis-cli prints before a command, such as "127.0.0.1:6379[1](TX)> ". */
const prompt = /^\s*(?:(?:redis|valkey|redis \S+:\d+|\S+:\d+)(?:\[\d+\])?(?:\([\w ]+\))?>\s*|> )/;
const shellLine = /^\s*(?:[\w.@:~/-]*[$%#] )?(?:(?:sudo|docker) .*? )?(?:redis|valkey)-cli(?:\s+|$)/;
const flagWithValue = /^(-[hpsunadDt]|--(user|pass|cacert|cacertdir|cert|key|sni))$/;
const harmlessFlag = /^(-[c2346e]|--(raw|no-raw|tls|insecure|no-auth-warning|csv|json))$/;
const shellWord = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/g;
const cliWord = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S+/g;

/**
 * @param {string} text
 * @param {(word: string) => boolean} isCommand
 * @returns {Pasted}
 */
export function readPaste(text, isCommand) {
  /** @type {Pasted} */
  const pasted = { commands: [], unsent: [], ignored: [], notes: [] };
  const lines = text.replace(/\u00a0/g, " ").replace(/[ \t]\\[ \t]*\r?\n\s*/g, " ").split(/\r\n?|\n/).filter((line) => line.trim());
  // In a transcript, a line with no prompt is most likely a reply.
  const isTranscript = lines.some((line) => prompt.test(line) || (shellLine.test(line) && fromShell(line) !== ""));
  for (const line of lines) {
    const command = shellLine.test(line) ? fromShell(line) : line.replace(prompt, "").trim();
    const hasNoPrompt = isTranscript && !shellLine.test(line) && !prompt.test(line);
    if (command === undefined || (hasNoPrompt && isCommand(command.split(/\s/)[0]))) pasted.unsent.push(line.trim());
    else if (hasNoPrompt || /^(#|\/\/|```|$)/.test(command)) pasted.ignored.push(line.trim());
    else pasted.commands.push(withoutComment(command, pasted.notes));
  }
  return pasted;
}

/**
 * @param {string} line that runs redis-cli
 * @returns {string | undefined} its command, which is "" if it has none; nothing if the shell or a flag would do more than send it
 */
function fromShell(line) {
  /** @type {string[]} */
  let words = line.replace(shellLine, "").match(shellWord) ?? [];
  const comment = words.findIndex((word) => word.startsWith("#"));
  if (comment >= 0) words = words.slice(0, comment);
  while (words[0]?.startsWith("-")) {
    if (flagWithValue.test(words[0])) words = words.slice(2);
    else if (harmlessFlag.test(words[0])) words = words.slice(1);
    else return undefined;
  }
  const needsTheShell = words.some((word) => /[|;&<`]|\$[\w({]/.test(word.replace(/'[^']*'|\\./g, "").replace(/"[^"$`]*"/g, "")));
  if (needsTheShell || words.slice(0, -1).includes(">")) return undefined;
  return words.map((word) => quote(unquote(word))).join(" ");
}

/** @param {string} word of the shell's */
function unquote(word) {
  return word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g, (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, "$1"));
}

/** @param {string} word for redis-cli */
function quote(word) {
  return /^[^\s"'\\#]+$/.test(word) ? word : `"${word.replace(/["\\]/g, "\\$&")}"`;
}

/**
 * redis-cli has no comments, and would send these as arguments.
 * @param {string} command
 * @param {string[]} notes
 */
function withoutComment(command, notes) {
  const words = [...command.matchAll(cliWord)];
  const at = words.findIndex(([word], i) => /^(#|\/\/|←|<--?)$/.test(word) && i < words.length - 1 && !/^get$/i.test(words[i - 1][0]));
  if (at > 0) {
    notes.push(`Left out as a comment, though redis-cli would have sent it: ${command.slice(words[at].index)}`);
    return command.slice(0, words[at].index).trim();
  }
  const doubtful = words.findIndex(([word], i) => /^(#|\/\/|--)/.test(word) && i > 0 && i < words.length - 1);
  if (doubtful > 0) notes.push(`Sent as data, as redis-cli would: ${command.slice(words[doubtful].index)}`);
  return command;
}

/**
 * @param {string} command that has blocked
 * @returns {number} its timeout in milliseconds, or 0 if it has none
 */
export function timeoutOf(command) {
  const words = (command.match(cliWord) ?? []).map((word) => word.toUpperCase());
  if (words[0].startsWith("XREAD")) return Number(words[words.indexOf("BLOCK") + 1]) || 0;
  if (words[0].startsWith("WAIT")) return Number(words.at(-1)) || 0;
  return Math.ceil(1000 * Number(words[0].endsWith("MPOP") ? words[1] : words.at(-1))) || 0;
}
