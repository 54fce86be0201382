// The page: typed text goes to /restore or /repair, and the result goes on to /ner and /segment.

import { listChanges } from "./changes.js";
import { Choices } from "./choices.js";
import { Menu, formsOf } from "./forms.js";
import { applyLanguage, labelName, say, wording } from "./language.js";
import { Channel, inUnits } from "./server.js";
import { element, markUp } from "./spans.js";
import { Suggestions, typeInto } from "./suggestions.js";

const DOUBTFUL_BELOW = 0.9;
const MOST_UNITS = 50_000;
const SPOKEN_UNITS = 200;
// In milliseconds: the pauses in typing after which each thing happens, and how long "Copied" stays.
const RESTORE_PAUSE = 40;
const FINDINGS_PAUSE = 150;
const SPEECH_PAUSE = 1000;
const COPIED_TIME = 1500;
const BARE_EXAMPLES = [
  "Chi Nguyen Thi Lan day o Dai hoc Quoc gia Ha Noi. Toi nay ca nha se di an bun cha, ban co di khong?",
  "Uy ban nhan dan tinh Quang Ninh vua cong bo ke hoach bao ve vinh Ha Long.",
  "Me oi, con da toi Da Nang roi. Mai con se ghe cho Han mua qua cho ba.",
];
const MESSY_EXAMPLES = [
  "mn oi cho e hoi ao nay bn tien ,mình ko bít mua ở đâu",
  "cảmơn bạn đã chia sẽ bài viết, hay quáaaa",
  "Coäng hoøa xaõ hoäi chuû nghóa Vieät Nam\nXin ch&agrave;o Viá»‡t Nam",
];

const [field, restored, hint, entities, words, problem, status, copy, example] = [
  "typed", "restored", "hint", "entities", "words", "problem", "status", "copy", "example",
].map((id) => document.getElementById(id));
const [repairing, changes, title] = ["repairing", "changes", "restored-title"].map((id) => document.getElementById(id));

function withoutResult(phrase) {
  show(null); // an old result must not pass for this text's
  report(phrase);
}

const channels = {
  restore: new Channel("restore", withoutResult),
  repair: new Channel("repair", withoutResult),
  forms: new Channel("restore", report),
  suggest: new Channel("suggest", () => suggestions.clear()),
  ner: new Channel("ner", (phrase) => {
    entities.replaceChildren();
    report(phrase);
  }),
  segment: new Channel("segment", (phrase) => {
    words.replaceChildren();
    report(phrase);
  }),
};
const choices = new Choices();
const undone = new Choices();
const menu = new Menu(document.getElementById("forms"));
const suggestions = new Suggestions(
  field, document.getElementById("suggestions"), channels.suggest, (span, word) => choices.choose(span, word),
);
let restoring = Promise.resolve();
let speech;
let examplesShown = 0;

function report(phrase) {
  const retry = say(element("button", { type: "button" }), "retry");
  retry.addEventListener("click", () => {
    field.focus();
    update();
  });
  problem.replaceChildren(say(element("span", {}), phrase), phrase === "tooLong" ? "" : retry);
}

// This runs during an input method's composition too, as phones compose every word. It never writes the field.
function update() {
  choices.follow(field.value, field.selectionEnd);
  undone.follow(field.value, field.selectionEnd);
  // It would replace the user's own text.
  example.hidden = field.value.trim() && ![...BARE_EXAMPLES, ...MESSY_EXAMPLES].includes(field.value);
  channels.forms.withdraw();
  menu.close();
  suggestions.update(RESTORE_PAUSE);
  restoring = restore(field.value);
}

async function restore(typed) {
  channels.restore.withdraw();
  channels.repair.withdraw();
  if (typed.length > MOST_UNITS || !typed.trim()) {
    show(null);
    return typed.trim() ? report("tooLong") : problem.replaceChildren();
  }
  const answer = await channels[repairing.checked ? "repair" : "restore"].ask(typed, {}, RESTORE_PAUSE);
  if (!answer) return;
  problem.replaceChildren();
  show({ typed, syllables: inUnits(typed, answer.syllables ?? []), edits: inUnits(typed, answer.edits ?? []) });
}

/** Draw the result, with the focus on the syllable that starts at `focus`, if any. */
function show(result, focus = document.activeElement?.dataset.start) {
  const { typed = "", syllables = [], edits = [] } = result ?? {};
  const wrap = (syllable) => (syllable.confidence < DOUBTFUL_BELOW ? doubt(syllable, result) : syllable.text);
  menu.close();
  const made = undone.apply(edits);
  const highlight = (edit) => (edit.chosen ? edit.text : element("ins", { title: typed.slice(edit.start, edit.end) }, edit.text));
  restored.replaceChildren(edits.length ? markUp(typed, made, highlight) : markUp(typed, choices.apply(syllables), wrap));
  listChanges(changes, typed, edits, made, (edit, wanted) => {
    if (typed !== field.value) return; // its offsets are those of an older text
    if (wanted) undone.forget(edit);
    else undone.choose(edit, typed.slice(edit.start, edit.end));
    show(result);
  });
  restored.querySelector(`[data-start="${focus}"]`)?.focus();
  const text = restored.textContent;
  const doubts = restored.querySelectorAll(".doubt:not(.chosen)").length;
  hint.hidden = !doubts;
  copy.disabled = !text;
  const count = repairing.checked ? `${wording("changes")}: ${edits.length}` : `${wording("doubts")}: ${doubts}`;
  announce(text && `${text.slice(-SPOKEN_UNITS)} (${count})`, SPEECH_PAUSE);
  find(text, channels.ner, entities, "entities", (entity, contents) => {
    const label = element("small", { lang: document.documentElement.lang }, ` ${labelName(entity.label)}`);
    return element("mark", { "data-entity": entity.label }, contents, label);
  });
  find(text, channels.segment, words, "words", (word, contents) => {
    return /\s/u.test(word.text) ? element("mark", {}, contents) : contents;
  });
}

function doubt(syllable, result) {
  const attributes = {
    class: syllable.chosen ? "doubt chosen" : "doubt",
    // A real button would let the line break before the punctuation that follows it.
    role: "button",
    tabindex: 0,
    "aria-haspopup": "menu",
    "aria-expanded": false,
    "data-start": syllable.start,
  };
  const button = element("span", attributes, syllable.text);
  const offer = async () => {
    if (result.typed !== field.value) return; // its offsets are those of an older text
    const forms = await formsOf(channels.forms, result.typed, syllable);
    if (!forms || !button.isConnected) return;
    menu.open(button, forms, (form) => {
      choices.choose(syllable, form);
      show(result, syllable.start);
    });
  };
  button.addEventListener("click", offer);
  button.addEventListener("keydown", (event) => {
    if (!["Enter", " ", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    offer();
  });
  return button;
}

async function find(text, channel, target, key, wrap) {
  channel.withdraw();
  if (!text) return target.replaceChildren();
  const answer = await channel.ask(text, {}, FINDINGS_PAUSE);
  if (answer) target.replaceChildren(markUp(text, inUnits(text, answer[key]), wrap));
}

/** For screen readers, once the typing pauses. */
function announce(message, delay) {
  clearTimeout(speech);
  speech = setTimeout(() => (status.textContent = message), delay);
}

async function copyResult() {
  for (let awaited; awaited !== restoring; ) await (awaited = restoring);
  if (!restored.textContent) return;
  // navigator.clipboard is missing from plain HTTP on any other machine, such as a phone.
  const write = (event) => {
    event.clipboardData.setData("text/plain", restored.textContent);
    event.preventDefault();
  };
  document.addEventListener("copy", write);
  getSelection().selectAllChildren(restored);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  if (!copied) return problem.replaceChildren(say(element("span", {}), "notCopied"));
  getSelection().removeAllRanges();
  announce(say(copy, "copied").textContent, 0);
  setTimeout(() => say(copy, "copy"), COPIED_TIME);
}

field.addEventListener("input", update);
document.addEventListener("selectionchange", () => {
  if (document.activeElement === field) suggestions.update(RESTORE_PAUSE);
});
copy.addEventListener("click", copyResult);
example.addEventListener("click", () => {
  const examples = repairing.checked ? MESSY_EXAMPLES : BARE_EXAMPLES;
  typeInto(field, 0, field.value.length, examples[examplesShown++ % examples.length]);
});
document.getElementById("modes").addEventListener("change", () => {
  say(title, repairing.checked ? "repaired" : "restored");
  changes.parentElement.hidden = !repairing.checked;
  show(null);
  update();
});
addEventListener("hashchange", () => {
  applyLanguage();
  update();
});
applyLanguage();
update();
