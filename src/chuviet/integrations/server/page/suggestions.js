// What may come next at the caret.

import { element } from "./spans.js";

const CONTEXT_UNITS = 400; // the server reads no more
const UNFINISHED = /[\p{L}\p{M}\p{N}]*$/u;
const WITHIN_WORD = /^[\p{L}\p{M}\p{N}]/u;

const strip = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d").replaceAll("Đ", "D");
const isBare = (text) => !/[a-z]\p{M}|đ/iu.test(text.normalize("NFD"));

/** Replace a range as typing would, which is the only way that keeps the browser's undo. */
export function typeInto(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

export class Suggestions {
  #field;
  #list;
  #channel;
  #onTaken;
  #asked = null;
  #composing = false;

  /** `onTaken` gets the span that was typed, and the suggestion with its marks. */
  constructor(field, list, channel, onTaken) {
    this.#field = field;
    this.#list = list;
    this.#channel = channel;
    this.#onTaken = onTaken;
    field.addEventListener("compositionstart", () => (this.#composing = true));
    field.addEventListener("compositionend", () => (this.#composing = false));
    // The field keeps the focus, and so a phone keeps its keyboard.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  async update(delay) {
    const context = this.#context();
    if (context === this.#asked) return;
    this.#asked = context;
    this.#channel.withdraw();
    if (!context) return this.#list.replaceChildren();
    const answer = await this.#channel.ask(context, { complete: true }, delay);
    if (!answer) return;
    const buttons = answer.suggestions.map(({ text }) => {
      const button = element("button", { type: "button", lang: "vi", translate: "no" }, text);
      button.addEventListener("click", () => this.#take(text, context));
      return button;
    });
    if (this.#list.contains(document.activeElement)) this.#field.focus();
    this.#list.replaceChildren(...buttons);
  }

  /** So that the next update asks again. */
  clear() {
    this.#asked = null;
    this.#list.replaceChildren();
  }

  #context() {
    const { value, selectionStart, selectionEnd: caret } = this.#field;
    if (selectionStart !== caret || WITHIN_WORD.test(value.slice(caret, caret + 2))) return "";
    return value.slice(Math.max(0, caret - CONTEXT_UNITS), caret);
  }

  #take(word, context) {
    // Leaving the field makes an input method commit its letters, which it would otherwise write again.
    if (this.#composing) this.#field.blur();
    this.#field.focus();
    if (context !== this.#context()) return;
    const caret = this.#field.selectionEnd;
    const unfinished = context.match(UNFINISHED)[0];
    const start = caret - unfinished.length;
    const space = !unfinished && /[,.;:!?]$/.test(context) ? " " : "";
    // One marked word would make a bare sentence look finished, and the rest would gain fewer marks.
    const typed = isBare(context) ? strip(word) : word;
    const spaceFollows = this.#field.value[caret] === " ";
    typeInto(this.#field, start, caret + spaceFollows, `${space}${typed} `);
    this.#onTaken({ start: start + space.length, end: start + space.length + typed.length }, word);
  }
}
