// Writing: typed text goes to /restore or /repair, and the user's choices are laid over what comes back.

import { Changes } from "./changes.js";
import { Choices } from "./choices.js";
import { offerCopy } from "./copying.js";
import { hasOwnText, offerExample } from "./examples.js";
import { showFindings } from "./findings.js";
import { Menu, formsOf } from "./forms.js";
import { say, wording } from "./language.js";
import { Answers, piecesOf } from "./pieces.js";
import { announce, report } from "./problems.js";
import { Result, spansOf } from "./result.js";
import { loadDraft, saveDraft } from "./saving.js";
import { Channel } from "./server.js";
import { byId } from "./spans.js";
import { Suggestions } from "./suggestions.js";

const MOST_UNITS = 50_000;
const SPOKEN_UNITS = 200;
// In milliseconds: the pauses in typing after which each thing happens, and how late a result may be.
const RESTORE_PAUSE = 40;
const SPEECH_PAUSE = 1000;
const STALE_AFTER = 1000;

const [field, view, copy, repairing] = ["typed", "restored", "copy", "repairing"].map(byId);
const draft = loadDraft();
field.value = draft.text;
repairing.checked = draft.repairing;

const choices = new Choices(field.value, draft.choices, draft.clipboard);
const [restored, repaired] = ["restore", "repair"].map((route) => new Answers(route, spansOf, (phrase) => {
  setStale(true);
  report("result", phrase);
}));
const spellings = new Channel("page/spellings", (phrase) => {
  spellings.withdraw(); // a menu that opened much later would be a surprise
  report("menu", phrase);
});
const menu = new Menu(byId("forms"));
const result = new Result(view, openMenu);
const changes = new Changes(byId("changes"), byId("more-changes"), (span, wanted) => {
  correct(span, wanted ? null : field.value.slice(span.start, span.end));
});
const suggestions = new Suggestions(field, byId("suggestions"), (span, word) => {
  choices.choose(span, word, true);
  save();
});

let { uncopied } = draft;
/** The text that the result is of, and its pieces with the server's answers. */
let answered = { typed: "", pieces: [] };
let answering = Promise.resolve();
let lateness = null;
let selected = {};

function save() {
  saveDraft({ text: field.value, choices, clipboard: choices.clipboard, repairing: repairing.checked, uncopied });
}

export const hasUncopiedText = () => uncopied && hasOwnText();

/** This runs during an input method's composition too, as phones compose every word. It never writes the field. */
export function update() {
  save();
  offerExample();
  say(byId("restored-title"), repairing.checked ? "repaired" : "restored");
  byId("changed").hidden = !repairing.checked;
  for (const asking of [restored, repaired, spellings]) asking.withdraw();
  menu.close();
  suggestions.update(RESTORE_PAUSE);
  answering = answer(field.value);
}

async function answer(typed) {
  const isTooLong = typed.length > MOST_UNITS;
  lateness ??= setTimeout(setStale, STALE_AFTER, true);
  const asked = isTooLong || !typed.trim() ? [] : piecesOf(typed);
  const pieces = await (repairing.checked ? repaired : restored).about(asked, RESTORE_PAUSE);
  if (!pieces || typed !== field.value) return;
  answered = { typed, pieces };
  report("result", isTooLong ? "tooLong" : null);
  report("menu", null);
  report("copy", null);
  show();
  setStale(false);
  if (document.activeElement === field) result.reveal(field.selectionEnd);
}

/** An old result must not pass for this text's. */
function setStale(isStale) {
  clearTimeout(lateness);
  lateness = null;
  document.body.classList.toggle("stale", isStale);
  byId("stale").hidden = !isStale;
  view.ariaBusy = isStale;
  copy.disabled = isStale || !answered.pieces.length;
}

function show() {
  const pieces = choices.apply(answered.pieces);
  result.show(pieces);
  const changed = changes.show(pieces);
  const text = view.textContent;
  const count = repairing.checked ? wording("changeCount", changed) : wording("doubtCount", view.querySelectorAll(".doubt").length);
  byId("hint").hidden = !text;
  announce(text && `${text.slice(-SPOKEN_UNITS)} (${count})`, SPEECH_PAUSE);
  showFindings(text);
}

/** With null for `text`, the server's own spelling comes back. */
function correct(span, text) {
  if (answered.typed !== field.value) return; // the offsets are those of an older text
  if (text === null) choices.revoke(span);
  else choices.choose(span, text);
  uncopied = true;
  save();
  show();
}

async function openMenu(syllable, span) {
  if (answered.typed !== field.value) return;
  const forms = await formsOf(spellings, field.value, span);
  if (!forms || !syllable.isConnected) return;
  report("menu", null);
  menu.open(syllable, span, field.value.slice(span.start, span.end), forms, (form) => {
    menu.close();
    correct(span, form);
    result.at(span.start).focus();
  });
}

async function settled() {
  for (let awaited; awaited !== answering; ) await (awaited = answering);
}

offerCopy(copy, view, settled, () => {
  if (answered.typed !== field.value) return;
  uncopied = false;
  save();
});
field.addEventListener("beforeinput", () => (selected = { start: field.selectionStart, end: field.selectionEnd }));
field.addEventListener("input", (event) => {
  choices.follow(field.value, field.selectionEnd, selected, event.inputType);
  selected = {};
  uncopied = true;
  update();
  suggestions.tidyAfter(event);
});
field.addEventListener("dragstart", () => choices.clip(field.selectionStart, field.selectionEnd));
for (const event of ["cut", "copy"]) {
  field.addEventListener(event, () => {
    if (field.selectionStart === field.selectionEnd) return; // the clipboard stays as it is
    choices.clipboard = choices.clip(field.selectionStart, field.selectionEnd);
    save();
  });
}
byId("clear").addEventListener("click", () => {
  choices.clipboard = []; // nothing may stay behind on a shared computer
  save();
});
// A long result or a problem takes room from the field, which must not hide the line that is being written.
new ResizeObserver(() => {
  if (field.selectionStart === field.value.length) field.scrollTop = field.scrollHeight;
}).observe(field);
document.addEventListener("selectionchange", () => {
  if (document.activeElement !== field) return;
  suggestions.update(RESTORE_PAUSE);
  if (answered.typed === field.value) result.reveal(field.selectionEnd);
});
