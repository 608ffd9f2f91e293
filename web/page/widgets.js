// Pieces that several views use.

import { h } from "./dom.js";
import { capital, commas, percent } from "./words.js";

/** @param {string} title @param {Child} actions @param {Child} below the title */
export function heading(title, actions = null, below = null) {
  document.title = `${title} · Dragnet`;
  return h(
    "div",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), below),
    h("div", { class: "row" }, actions),
  );
}

/** @param {string} title @param {Child[]} children */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), children);
}

/** @param {string} title @param {Child[]} children */
export function empty(title, ...children) {
  return h("div", { class: "empty" }, h("h2", {}, title), children);
}

/** @param {"error" | "warning" | "good"} kind @param {Child[]} children */
export function notice(kind, ...children) {
  return h("div", { class: `notice ${kind}`, role: kind === "error" && "alert" }, children);
}

/** @param {string} text */
export const hint = (text) => h("p", { class: "hint" }, text);

/** @param {string} text @param {() => unknown} onclick @param {Record<string, unknown>} more */
export const button = (text, onclick, more = {}) =>
  h("button", { type: "button", onclick, ...more }, text);

/** @param {Job["state"]} state */
export const badge = (state) => h("span", { class: `badge ${state}` }, capital(state));

/** @param {Job} job */
export const isOver = (job) => ["done", "failed", "cancelled"].includes(job.state);

/** @param {number} fraction @param {string} label */
export function progressBar(fraction, label = "Progress") {
  return h("progress", { value: fraction, "aria-label": label }, percent(fraction));
}

/** @param {([string, Child] | false)[]} figures */
export function stats(figures) {
  const pairs = figures.map((f) => f && h("div", {}, h("dt", {}, f[0]), h("dd", {}, f[1])));
  return h("dl", { class: "stats" }, pairs);
}

/**
 * On a phone each row becomes a card, whose cells carry their column's name.
 * @param {string} kind @param {string[]} columns @param {Child[][]} rows
 */
export function table(kind, columns, rows) {
  const head = h(
    "tr",
    {},
    columns.map((name) => h("th", { scope: "col" }, name)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((cell, i) => h("td", { "data-label": columns[i] }, cell)),
    ),
  );
  return h("table", { class: kind }, h("thead", {}, head), h("tbody", {}, body));
}

/** @param {string} label @param {HTMLElement} control @param {string} help */
export function field(label, control, help = "") {
  return h(
    "label",
    { class: "field" },
    h("span", {}, label),
    control,
    help && h("small", {}, help),
  );
}

/** @param {string} name @param {Record<string, unknown>} attributes */
export const numberInput = (name, attributes) =>
  h("input", { name, type: "number", ...attributes });

/** @param {string} name @param {[string, string][]} choices values and their labels */
export function select(name, choices, chosen = choices[0][0]) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select", { name }, options);
}

/** @param {string} name @param {string} label */
export function checkbox(name, label, checked = false) {
  return h("label", { class: "check" }, h("input", { name, type: "checkbox", checked }), label);
}

/**
 * Shows only the parts of a form that go with a choice. The rest are neither checked nor sent.
 * @param {HTMLSelectElement} choice @param {[string[], Child][]} parts
 */
export function dependent(choice, parts) {
  const sets = parts.map(([, fields]) => h("fieldset", {}, fields));
  const show = () =>
    sets.forEach((set, i) => (set.hidden = set.disabled = !parts[i][0].includes(choice.value)));
  choice.addEventListener("change", show);
  show();
  return sets;
}

/** @param {string} label @param {string[]} names @param {(index: number) => void} choose */
export function toggle(label, names, choose, chosen = 0) {
  const buttons = names.map((name, index) =>
    button(
      name,
      () => {
        buttons.forEach((each, i) => each.setAttribute("aria-pressed", String(i === index)));
        choose(index);
      },
      { "aria-pressed": String(index === chosen) },
    ),
  );
  return h("div", { class: "toggle", role: "group", "aria-label": label }, buttons);
}

export class Pager {
  page = 1;
  #pages = 1;

  /** @param {number} size @param {() => void} onTurn */
  constructor(size, onTurn) {
    this.size = size;
    /** @param {number} page */
    const turn = (page) => {
      const within = Math.min(Math.max(1, Math.floor(page) || 1), this.#pages);
      this.input.value = String(within);
      if (within === this.page) return;
      this.page = within;
      onTurn();
    };
    this.input = numberInput("page", { value: 1, min: 1, "aria-label": "Page" });
    this.input.onchange = () => turn(this.input.valueAsNumber);
    this.back = button("Previous", () => turn(this.page - 1));
    this.next = button("Next", () => turn(this.page + 1));
    this.extent = h("span");
    this.element = h(
      "nav",
      { class: "pager", "aria-label": "Pages", hidden: true },
      this.back,
      this.input,
      this.extent,
      this.next,
    );
  }

  get offset() {
    return (this.page - 1) * this.size;
  }

  /** True if the page was past the end, and is now the last. @param {number} total */
  setTotal(total) {
    this.#pages = Math.max(1, Math.ceil(total / this.size));
    const past = this.page > this.#pages;
    if (past) this.page = this.#pages;
    if (document.activeElement !== this.input) this.input.value = String(this.page);
    this.input.max = String(this.#pages);
    this.extent.textContent = `of ${commas(this.#pages)}`;
    // Not `disabled`, which would drop the focus of someone paging by keyboard.
    this.back.ariaDisabled = String(this.page === 1);
    this.next.ariaDisabled = String(this.page === this.#pages);
    this.element.hidden = this.#pages === 1;
    return past;
  }
}

/** @param {string} question @param {string} detail @param {string} yes @returns {Promise<boolean>} */
export function askFirst(question, detail, yes) {
  const buttons = [h("button", {}, "Keep it"), h("button", { value: "yes", class: "danger" }, yes)];
  const dialog = h(
    "dialog",
    { "aria-label": question },
    h("h2", {}, question),
    h("p", {}, detail),
    h("form", { method: "dialog", class: "row" }, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
