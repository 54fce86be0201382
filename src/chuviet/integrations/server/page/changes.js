// The list of what a repair changed, in which each change can be undone.

import { say } from "./language.js";
import { element } from "./spans.js";

const MOST_LISTED = 300;
const NEAR_UNITS = 20;
const REST_BEFORE = /[\p{L}\p{M}\p{N}]*$/u;
const REST_AFTER = /^[\p{L}\p{M}\p{N}]*/u;

/** `edits` are the server's, and `shown` the same with the user's choices. `onToggle` gets an edit, and whether to make it. */
export function listChanges(list, typed, edits, shown, onToggle) {
  const focus = list.contains(document.activeElement) && document.activeElement.dataset.start;
  const rows = edits.slice(0, MOST_LISTED).map((edit, at) => {
    // An edit may be one letter or a space, so the rest of its words is shown too.
    const from = Math.max(edits[at - 1]?.end ?? 0, edit.start - NEAR_UNITS);
    const to = Math.min(edits[at + 1]?.start ?? typed.length, edit.end + NEAR_UNITS);
    const [before] = typed.slice(from, edit.start).match(REST_BEFORE);
    const [after] = typed.slice(edit.end, to).match(REST_AFTER);
    const side = (tag, text) => element("span", { lang: "vi", translate: "no" }, before, element(tag, {}, text), after);
    const box = element("input", { type: "checkbox", "data-start": edit.start });
    box.checked = !shown[at].chosen;
    box.addEventListener("change", () => onToggle(edit, box.checked));
    const note = element("small", {}, say(element("span", {}), edit.kind), ` ${Math.floor(100 * edit.confidence)}%`);
    const sides = [side("del", typed.slice(edit.start, edit.end)), " → ", side("ins", edit.text)];
    return element("li", {}, element("label", {}, box, element("span", { class: "text" }, ...sides), note));
  });
  if (edits.length > MOST_LISTED) rows.push(say(element("li", { class: "empty" }), "moreChanges"));
  list.replaceChildren(...rows);
  list.querySelector(`[data-start="${focus}"]`)?.focus();
}
