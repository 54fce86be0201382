// Keeping the user's work in the browser: for as long as the tab, or longer if they ask.

import { byId } from "./spans.js";

const KEY = "chuviet draft";
const NOTHING = { text: "", choices: [], repairing: false, uncopied: false };
const keep = byId("keep");
let latest;

/** With storage turned off, even naming it throws. */
function read(storage) {
  try {
    return window[storage].getItem(KEY);
  } catch {
    return null;
  }
}

function write(storage) {
  try {
    window[storage].setItem(KEY, latest);
    return true;
  } catch {
    return false;
  }
}

function store() {
  const stored = [write("sessionStorage"), !keep.checked || write("localStorage")];
  byId("unsaved").hidden = !stored.includes(false);
}

export function saveDraft(draft) {
  latest = JSON.stringify(draft);
  store();
}

/** This tab's own, or else the one that was kept. */
export function loadDraft() {
  const kept = read("localStorage");
  latest = read("sessionStorage") ?? kept;
  keep.checked = kept !== null && kept === latest;
  try {
    const draft = JSON.parse(latest);
    const clipped = (draft.clipboard ?? []).flatMap(([, occurrences]) => occurrences.flat());
    if ([draft, ...draft.choices, ...clipped].every(({ text }) => typeof text === "string")) return draft;
  } catch {
    // There is none, or it is not ours.
  }
  return NOTHING;
}

keep.addEventListener("change", () => {
  if (!keep.checked && read("localStorage") !== null) localStorage.removeItem(KEY);
  store();
});
// One text is kept. When another tab takes its place, this one must neither claim it nor write over it.
addEventListener("storage", () => {
  if (read("localStorage") !== latest) keep.checked = false;
});
