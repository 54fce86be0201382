// A document or a table: opening it, choosing what to do, and saving the result and its review.

import { say, wording } from "./language.js";
import { drawProblem, showPreview, tickedColumns } from "./preview.js";
import { announce } from "./problems.js";
import { byId, element } from "./spans.js";
import { addressOf, readUpload, send, sizeLimit } from "./uploads.js";

const [start, progress, saveResult, saveReview, repairing] = [
  "start", "progress", "save-result", "save-review", "repairing",
].map(byId);

let file = null;
/** Corrected review files, by name. */
const memories = new Map();
/** The columns, once the server has proposed some or the user has chosen. */
let column = null;
/** The other sheets that have those columns. */
let alike = [];
/** Whether the table has a header, once the server has guessed or the user has said. */
let header = null;
let limit = null;
let request = new AbortController();
let isUnsaved = false;

export const hasUnsavedResult = () => isUnsaved;

/** Withdraw what was asked, drop any result, and show one of the states that the markup names. Gives a new signal. */
function enter(state) {
  request.abort();
  request = new AbortController();
  isUnsaved = state === "working";
  for (const link of [saveResult, saveReview]) URL.revokeObjectURL(link.href);
  for (const part of document.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== state;
  for (const part of ["file-problem", "notes"]) byId(part).replaceChildren();
  say(start, repairing.checked ? "startRepair" : "startRestore");
  byId("memory").hidden = repairing.checked || !(column || memories.size);
  return request.signal;
}

function refuse(problem, state = "refused") {
  enter(state);
  const value = problem.phrase === "fileTooLarge" && limit ? limit / 1e6 : undefined;
  byId("file-problem").replaceChildren(drawProblem({ value, ...problem }));
  if (problem.phrase === "wrongEncoding") byId("encoding").parentElement.hidden = false;
  return null;
}

function order() {
  const newName = (name) => `${name.trim()} (${wording(repairing.checked ? "repaired" : "restored").toLowerCase()})`;
  return {
    file,
    column,
    header,
    memory: repairing.checked ? [] : [...memories.values()],
    repair: repairing.checked,
    sheet: byId("sheet").value || null,
    other_sheets: byId("alike").checked ? alike : [],
    into: byId("into").checked && column ? column.map(newName) : [],
    wrapped: byId("wrapped").checked,
    encoding: byId("encoding").value,
  };
}

export async function updateFile() {
  if (!file) return;
  const signal = enter("looking");
  const { answer, problem } = await send("preview", order(), signal, () => {});
  if (signal.aborted) return;
  if (problem) return refuse(problem, problem.detail ? "refused" : "unanswered");
  ({ chosen: column, alike, header } = answer);
  showPreview(answer);
  enter(answer.columns.length && !column.length ? "unchosen" : "ready");
}

function showProgress({ stage, share }) {
  say(byId("stage"), stage);
  if (share === null) progress.removeAttribute("value");
  else progress.value = share;
}

async function run() {
  const signal = enter("working");
  showProgress({ stage: "sending", share: null });
  byId("cancel").focus();
  const { answer, problem } = await send("result", order(), signal, showProgress);
  if (signal.aborted) return;
  const hadFocus = document.activeElement === byId("cancel");
  if (problem) refuse(problem, "ready");
  else offer(answer);
  if (hadFocus) (problem ? start : saveResult).focus();
}

const partsOf = ({ name }) => name.match(/^(.*?)(\.[^.]*)?$/s).slice(1);
const reviewName = () => `${partsOf(file)[0]}-${wording("reviewName")}`;

function offer({ result, review, doubtful, notes }) {
  enter("done");
  isUnsaved = true;
  const [stem, suffix = ""] = partsOf(file);
  const ending = wording(repairing.checked ? "repairedName" : "restoredName");
  Object.assign(saveResult, { href: addressOf(result), download: `${stem}-${ending}${suffix}` });
  if (review) Object.assign(saveReview, { href: addressOf(review), download: `${reviewName()}.xlsx` });
  saveReview.hidden = !review;
  announce(say(byId("outcome"), review ? "doneWithDoubts" : "done", doubtful).textContent);
  byId("notes").replaceChildren(...notes.map(drawProblem));
}

/** The file as it is sent, or null once the user has been told why not. */
async function accept(picked, state) {
  limit = (await sizeLimit()) ?? limit;
  if (limit && picked.size > limit) return refuse({ phrase: "fileTooLarge", file: picked.name }, state);
  return (await readUpload(picked)) ?? refuse({ phrase: "notOpened", file: picked.name }, state);
}

function showPanel(isShown) {
  file = column = header = null;
  byId("file").hidden = !isShown;
  document.body.classList.toggle("with-file", isShown);
  byId("file-options").reset();
  byId("encoding").parentElement.hidden = true;
  showPreview(null);
  return enter("looking");
}

async function open(picked) {
  if (!picked.length) return;
  // The open file's own review has come back corrected.
  if (file && !repairing.checked && picked.every(({ name }) => name.startsWith(reviewName()))) return addMemory(picked);
  const signal = showPanel(true);
  byId("file-name").textContent = picked.map(({ name }) => name).join(", ");
  byId("file-name").focus();
  if (picked.length > 1) return refuse({ phrase: "oneFile" });
  const accepted = await accept(picked[0]);
  if (signal.aborted) return;
  file = accepted;
  updateFile();
}

async function addMemory(picked) {
  for (const each of picked) {
    const accepted = await accept(each, "ready");
    if (!accepted) return;
    memories.set(each.name, accepted);
    listMemories();
  }
  updateFile();
}

function listMemories() {
  const chips = [...memories.keys()].map((name) => {
    const remove = say(element("button", { type: "button" }), "remove");
    remove.addEventListener("click", () => {
      memories.delete(name);
      listMemories();
      byId("add-memory").focus();
      updateFile();
    });
    return element("li", { class: "chip" }, element("span", { translate: "no" }, name), remove);
  });
  byId("memories").replaceChildren(...chips);
}

function pickWith(button, input, onPicked) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    onPicked([...input.files]);
    input.value = ""; // or picking the same file again, once it is edited, would do nothing
  });
}

pickWith(byId("open"), byId("picker"), open);
pickWith(byId("add-memory"), byId("memory-picker"), addMemory);
byId("file-options").addEventListener("change", ({ target }) => {
  if (target.closest("#columns")) column = tickedColumns();
  else if (target.id === "header") [column, header] = [null, target.checked];
  else if (target.matches("select")) column = header = null;
  updateFile();
});
start.addEventListener("click", run);
byId("look-again").addEventListener("click", updateFile);
byId("cancel").addEventListener("click", () => {
  enter("ready");
  start.focus();
});
saveResult.addEventListener("click", () => (isUnsaved = false));
byId("close").addEventListener("click", () => {
  showPanel(false);
  byId("typed").focus();
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the page to show the file
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open([...event.dataTransfer.files]);
  });
}
sizeLimit().then((bytes) => {
  limit ??= bytes;
  if (limit) say(byId("drop-hint"), "dropHint", limit / 1e6);
});
