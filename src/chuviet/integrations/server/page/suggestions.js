// What may come next at the caret.

import { Channel } from "./server.js";
import { element } from "./spans.js";

const CONTEXT_UNITS = 400; // the server reads no more
const UNFINISHED = /[\p{L}\p{M}\p{N}]*$/u;
// Telex also has keys that are brackets, which would make the server's word longer than the one that is replaced.
const MAY_BE_KEYS = /(?:^|\s)\p{L}[\p{L}\p{M}\p{N}]*$/u;
const WITHIN_WORD = /^[\p{L}\p{M}\p{N}]/u;
const CLOSING = /^[,.;:!?…)\]}”’»\n]/;
// After these, the next word needs no space.
const OPENING = /[\s([{“‘«'/_@#-]$/;

const strip = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d").replaceAll("Đ", "D");
const isBare = (text) => !/[a-z]\p{M}|đ/iu.test(text.normalize("NFD"));
const isInQuote = (text) => text.split("\n").at(-1).split('"').length % 2 === 0;
/** Whether a sign belongs straight after the word that ends `before`. */
const closes = (sign, before) => CLOSING.test(sign) || (sign === '"' && isInQuote(before));
const opens = (before) => OPENING.test(before) || (before.endsWith('"') && isInQuote(before));

/** Replace a range as typing would, which is the only way that keeps the browser's undo. */
export function typeInto(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

export class Suggestions {
  #field;
  #list;
  #channel = new Channel("suggest", () => this.#list.replaceChildren());
  #onTaken;
  #asked = null;
  #composing = false;
  /** As the last suggestion left them: the text, the caret, and whether the space before that is ours. */
  #taken = null;

  /** `onTaken` gets the span that was typed, and the suggestion with its marks. */
  constructor(field, list, onTaken) {
    this.#field = field;
    this.#list = list;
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
    const keys = MAY_BE_KEYS.test(context) ? "auto" : null;
    const answer = await this.#channel.ask({ text: context, complete: true, keys }, delay);
    if (!answer) return;
    const buttons = answer.suggestions.map(({ text }) => {
      const button = element("button", { type: "button", lang: "vi", translate: "no" }, text);
      button.addEventListener("click", () => this.#take(text, context));
      return button;
    });
    if (this.#list.contains(document.activeElement)) this.#field.focus();
    this.#list.replaceChildren(...buttons);
  }

  /** The space after a suggestion gives way to punctuation, or to a space that is typed out of habit. */
  tidyAfter({ inputType = "" }) {
    const { value, selectionEnd } = this.#field;
    const taken = this.#taken;
    if (!taken || this.#composing || !inputType.startsWith("insert")) return;
    const { caret, isOurs } = taken;
    const sign = value.slice(caret, selectionEnd);
    if (value !== taken.value.slice(0, caret) + sign + taken.value.slice(caret)) return;
    if (sign !== " " && !closes(sign, value.slice(0, caret))) return;
    this.#taken = null;
    // A space that was there before still parts the sign from the next word.
    const space = isOurs || /\s$/.test(sign) ? "" : " ";
    typeInto(this.#field, caret - 1, selectionEnd, sign + space);
    if (space) this.#noteTaken(false);
  }

  #noteTaken(isOurs) {
    this.#taken = { value: this.#field.value, caret: this.#field.selectionEnd, isOurs };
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
    const before = this.#field.value.slice(0, caret);
    const space = unfinished || opens(before) ? "" : " ";
    // One marked word would make a bare sentence look finished, and the rest would gain fewer marks.
    const typed = isBare(context) ? strip(word) : word;
    const spaceFollows = this.#field.value[caret] === " ";
    const ending = closes(this.#field.value.charAt(caret).trim(), before) ? "" : " ";
    typeInto(this.#field, start, caret + spaceFollows, space + typed + ending);
    if (ending) this.#noteTaken(!spaceFollows);
    this.#onTaken({ start: start + space.length, end: start + space.length + typed.length }, word);
  }
}
