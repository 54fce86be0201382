// The menu of other ways to spell a syllable.

import { element } from "./spans.js";

const MOST_FORMS = 6;
const READINGS = 100;
const GAP = 6;
// Readings of a whole long text would all differ somewhere else, so only the nearest words are sent.
const NEAR_BEFORE = /(?:\S+[^\S\n]+){0,6}\S*$/u;
const NEAR_AFTER = /^\S*(?:[^\S\n]+\S+){0,6}/u;
const NEAR_UNITS = 100;

const wordsOf = (text) => text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];

/** The likeliest forms, always with the one shown and the one typed; or null if there is no answer. */
export async function formsOf(channel, typed, { start, end, text }) {
  const [before] = typed.slice(Math.max(0, start - NEAR_UNITS), start).match(NEAR_BEFORE);
  const [after] = typed.slice(end, end + NEAR_UNITS).match(NEAR_AFTER);
  const bare = typed.slice(start, end);
  const answer = await channel.ask(before + bare + after, { nbest: READINGS });
  if (!answer) return null;
  // Marks may change a word's length, but never its place among the words.
  const place = wordsOf(before + bare).length - 1;
  const shares = new Map();
  for (const reading of answer.alternatives) {
    const form = wordsOf(reading.text)[place];
    shares.set(form, (shares.get(form) ?? 0) + reading.probability);
  }
  const likeliest = [...shares.keys()].sort((a, b) => shares.get(b) - shares.get(a)).slice(0, MOST_FORMS);
  return [...new Set([text, ...likeliest, bare])];
}

export class Menu {
  #menu;
  #anchor;

  constructor(menu) {
    this.#menu = menu;
    menu.addEventListener("keydown", (event) => this.#onKey(event));
    menu.addEventListener("beforetoggle", ({ newState }) => {
      this.#anchor.setAttribute("aria-expanded", newState === "open");
    });
  }

  /** The first form is the current one. */
  open(anchor, forms, onChoice) {
    this.close();
    this.#anchor = anchor;
    const items = forms.map((form, index) => {
      const attributes = { role: "menuitemradio", "aria-checked": index === 0, tabindex: -1, lang: "vi" };
      const item = element("button", attributes, form);
      item.addEventListener("click", () => onChoice(form));
      return item;
    });
    this.#menu.replaceChildren(...items);
    anchor.focus(); // the browser gives the focus back here when the menu closes
    this.#menu.showPopover();
    this.#place();
    items[0].focus();
  }

  close() {
    this.#menu.togglePopover(false);
  }

  #place() {
    const { left, right, top, bottom } = this.#anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = this.#menu;
    const { clientHeight } = document.documentElement;
    const edge = this.#menu.parentElement.getBoundingClientRect().right;
    const above = bottom + GAP + height > clientHeight && top > height + GAP;
    const within = (wanted, room) => Math.max(GAP, Math.min(wanted, room - GAP));
    style.left = `${scrollX + within((left + right - width) / 2, edge - width)}px`;
    style.top = `${scrollY + within(above ? top - GAP - height : bottom + GAP, clientHeight - height)}px`;
  }

  #onKey(event) {
    if (event.key === "Tab") return this.close();
    const items = [...this.#menu.children];
    const at = items.indexOf(document.activeElement);
    const to = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    items.at(to % items.length).focus();
  }
}
