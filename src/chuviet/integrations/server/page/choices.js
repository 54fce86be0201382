// The spellings that the user chose, each tied to its syllable while the text around it is edited.

export class Choices {
  #text = "";
  #chosen = [];

  /** Move to a new version of the typed text. The caret shows where the edit ended, if letters repeat. */
  follow(text, caret) {
    const old = this.#text;
    const shorter = Math.min(old.length, text.length);
    let head = 0;
    let tail = 0;
    while (tail < Math.min(shorter, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    while (head < shorter - tail && old[head] === text[head]) head++;
    const shift = text.length - old.length;
    this.#chosen = this.#chosen.flatMap((span) => {
      if (span.end <= head) return [span];
      return span.start < old.length - tail ? [] : [{ ...span, start: span.start + shift, end: span.end + shift }];
    });
    this.#text = text;
  }

  choose({ start, end }, text) {
    this.#chosen = [...this.#chosen.filter((span) => span.start !== start), { start, end, text }];
  }

  forget({ start }) {
    this.#chosen = this.#chosen.filter((span) => span.start !== start);
  }

  /** The server's syllables for the current text, with the chosen ones in their places. */
  apply(syllables) {
    const chosen = new Map(this.#chosen.map((span) => [span.start, span]));
    return syllables.map((syllable) => {
      const span = chosen.get(syllable.start);
      return span?.end === syllable.end ? { ...syllable, text: span.text, chosen: true } : syllable;
    });
  }
}
