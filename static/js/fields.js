// Reads and writes the answer in an exercise's form, as the parts that the server grades.
import { all, find } from "./dom.js";

/** @import {Fields} from "./draft.js" */

/**
 * Writing tells the form, as typing would.
 * @param {HTMLFormElement} form
 * @param {string} [kind] of the exercise
 * @returns {Fields}
 */
export function fieldsOf(form, kind) {
  const { read, write } = kind === "order" ? pieces(form) : kind === "sort" ? bins(form) : kind === "choice" ? options(form) : texts(form);
  return {
    read,
    write(parts) {
      write(parts);
      (form.querySelector("textarea") ?? form).dispatchEvent(new Event("input", { bubbles: true }));
    },
  };
}

/** @param {ParentNode} root */
function inputs(root) {
  return [...root.querySelectorAll("input")];
}

/**
 * @param {HTMLFormElement} form
 * @returns {Fields}
 */
function texts(form) {
  const fields = [...inputs(form), ...form.querySelectorAll("textarea")];
  return {
    read: () => fields.map((field) => field.value),
    write: (parts) => fields.forEach((field, i) => (field.value = parts[i] ?? "")),
  };
}

/**
 * @param {HTMLFormElement} form
 * @returns {Fields}
 */
function options(form) {
  return {
    read: () => inputs(form).flatMap((box) => (box.checked ? [box.value] : [])),
    write: (parts) => inputs(form).forEach((box) => (box.checked = parts.includes(box.value))),
  };
}

/**
 * @param {HTMLFormElement} form
 * @returns {Fields}
 */
function bins(form) {
  const items = all("[role=radiogroup]", form).map(inputs);
  return {
    read: () => items.map((item) => item.find((bin) => bin.checked)?.value ?? ""),
    write: (parts) => items.forEach((item, i) => item.forEach((bin) => (bin.checked = bin.value === parts[i]))),
  };
}

/**
 * @param {HTMLFormElement} form
 * @returns {Fields}
 */
function pieces(form) {
  const [used, spare] = [find(form, ".used", HTMLElement), find(form, ".spare", HTMLElement)];
  return {
    read: () => all("[data-piece]", used).map((piece) => piece.dataset.piece ?? ""),
    write(parts) {
      spare.append(...used.children);
      for (const part of parts) {
        const piece = all("[data-piece]", spare).find(({ dataset }) => dataset.piece === part);
        if (piece) used.append(piece);
      }
    },
  };
}
