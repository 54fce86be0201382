// The spellings that the user chose, each tied to its syllable while the text is edited, moved or undone.

const MOST_VERSIONS = 5000;
const MOST_CLIPPINGS = 5000;
const LINE = /\S(?:[^\n]*\S)?/g;

const moved = (span, by) => ({ ...span, start: span.start + by, end: span.end + by });
const placeOf = ({ start, end }) => `${start}-${end}`;

/** Versions and lines are known by this, so that text which is gone is not kept. */
function fingerprint(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}:${hash}`;
}

/** Set a key, and forget the one that was set longest ago if there are too many. */
function remember(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value);
}

/** The lines of a range without their padding, as matches, grouped by their text. */
const linesOf = (text, start, end) => Map.groupBy(text.slice(start, end).matchAll(LINE), ([line]) => line);

export class Choices {
  #text;
  /** Each has `start`, `end`, `text`, the time when it was `made`, and perhaps that it was `suggested`. */
  #chosen;
  #clock = 0;
  /** The times of those that the user took back, which no undoing brings again. */
  #revoked = new Set();
  #versions = new Map();
  /** For a line that was cut, copied or deleted, the choices in each of its occurrences. */
  #clippings;
  /** Those of the clippings that are on the clipboard, which outlasts a reload. */
  clipboard;

  constructor(text, chosen, clipboard = []) {
    this.clipboard = clipboard;
    this.#clippings = new Map(clipboard);
    this.#text = text;
    this.#chosen = chosen.map((span) => ({ ...span, made: ++this.#clock }));
  }

  toJSON() {
    return this.#chosen.map(({ made, ...span }) => span);
  }

  /** Move to a new version of the text. `selected` is the range that the edit replaced, as far as that is known. */
  follow(text, caret, selected, inputType = "") {
    const old = this.#text;
    const shorter = Math.min(old.length, text.length);
    // Text that was typed or pasted over a selection is new, however much it is like the old.
    const { start = shorter, end = 0 } = /^(insert(?!FromDrop|Composition)|delete)/.test(inputType) ? selected : {};
    const [mostHead, mostTail] = start < end ? [start, old.length - end] : [shorter, shorter];
    let head = 0;
    let tail = 0;
    // The caret shows where the edit ended, if letters repeat.
    while (tail < Math.min(shorter, mostTail, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    while (head < Math.min(shorter - tail, mostHead) && old[head] === text[head]) head++;

    remember(this.#versions, fingerprint(old), { chosen: this.#chosen, left: ++this.#clock }, MOST_VERSIONS);
    this.clip(head, old.length - tail);
    this.#chosen = this.#chosen.flatMap((span) => {
      if (span.end <= head) return [span];
      return span.start < old.length - tail ? [] : [moved(span, text.length - old.length)];
    });
    this.#text = text;
    const version = inputType.startsWith("history") && this.#versions.get(fingerprint(text));
    if (version) this.#returnTo(version);
    else this.#paste(head, text.length - tail, inputType.startsWith("insertFrom"));
  }

  /** Note the choices in a range, for when its lines are pasted. Gives those clippings. */
  clip(start, end) {
    const clipped = [];
    for (const [line, matches] of linesOf(this.#text, start, end)) {
      const occurrences = matches.map(({ index }) => {
        const inside = (span) => span.start >= start + index && span.end <= start + index + line.length;
        return this.#chosen.filter(inside).map((span) => moved(span, -start - index));
      });
      if (occurrences.flat().length) clipped.push([fingerprint(line), occurrences]);
      else this.#clippings.delete(fingerprint(line));
    }
    for (const clipping of clipped) remember(this.#clippings, ...clipping, MOST_CLIPPINGS);
    return clipped;
  }

  #paste(start, end, isPasted) {
    for (const [line, matches] of linesOf(this.#text, start, end)) {
      // A lone word that is typed again need not be the one that was deleted.
      const occurrences = ((isPasted || /\s/.test(line)) && this.#clippings.get(fingerprint(line))) || [];
      const spans = matches.flatMap(({ index }, at) => (occurrences[at] ?? []).map((span) => moved(span, start + index)));
      this.#chosen = this.#chosen.concat(spans.map((span) => ({ ...span, made: ++this.#clock })));
    }
  }

  #returnTo({ chosen, left }) {
    const since = this.#chosen.filter((span) => span.made > left);
    const taken = new Set(since.map(placeOf));
    this.#chosen = [...chosen.filter((span) => !this.#revoked.has(span.made) && !taken.has(placeOf(span))), ...since];
  }

  choose({ start, end }, text, suggested) {
    this.revoke({ start, end });
    this.#chosen = [...this.#chosen, { start, end, text, suggested, made: ++this.#clock }];
  }

  revoke(place) {
    for (const span of this.#chosen) if (placeOf(span) === placeOf(place)) this.#revoked.add(span.made);
    this.#chosen = this.#chosen.filter((span) => !this.#revoked.has(span.made));
  }

  /** The pieces of the current text, in which each span that the user chose for has its `choice`. */
  apply(pieces) {
    const chosen = Map.groupBy(this.#chosen, (span) => span.start);
    return pieces.map((piece) => {
      const spans = piece.spans.map((span) => {
        const choice = chosen.get(piece.start + span.start)?.find(({ end }) => end === piece.start + span.end);
        return choice ? { ...span, choice } : span;
      });
      return { ...piece, spans };
    });
  }
}
