// What the server says of a file: its sheets, its columns, its first rows, and its problems.

import { say } from "./language.js";
import { byId, element, redraw } from "./spans.js";

const [sheet, columns, rows] = ["sheet", "columns", "rows"].map(byId);

export const tickedColumns = () => [...columns.querySelectorAll(":checked")].map((box) => box.value);

function drawColumn(name) {
  const box = element("input", { type: "checkbox", value: name });
  return element("label", { class: "chip" }, box, element("span", { translate: "no" }, name));
}

function drawCell([typed, result]) {
  return element("td", {}, ...(typed === result ? [typed] : [element("ins", {}, result), element("small", {}, typed)]));
}

function listSheets(id, names) {
  byId(id).textContent = names.join(", ");
  byId(id).closest("label, p").hidden = !names.length;
}

/** With null, there is nothing to show yet. */
export function showPreview(preview) {
  const { kind, header = null, sheets = [], columns: names = [], chosen = [], alike = [], rows: cells = [] } = preview ?? {};
  sheet.replaceChildren(...sheets.map((name) => new Option(name, name, false, name === preview.sheet)));
  sheet.parentElement.hidden = sheets.length < 2;
  listSheets("alike-sheets", alike);
  listSheets("unlike-sheets", sheets.filter((name) => name !== preview.sheet && !alike.includes(name)));
  redraw(columns, names, (name) => name, drawColumn);
  for (const box of columns.querySelectorAll("input")) box.checked = chosen.includes(box.value);
  columns.parentElement.hidden = !names.length;
  byId("header").checked = header;
  byId("header").parentElement.hidden = header === null;
  byId("into").parentElement.hidden = byId("table-note").hidden = kind !== "table";
  byId("wrapped").parentElement.hidden = kind !== "text";

  const heads = names.map((name) => element("th", chosen.includes(name) ? { class: "ticked" } : {}, name));
  rows.tHead.replaceChildren(kind === "table" ? element("tr", {}, ...heads) : "");
  rows.tBodies[0].replaceChildren(...cells.map((row) => element("tr", {}, ...row.map(drawCell))));
  byId("first-rows").hidden = !cells.length;
}

/** A refusal or a warning in the page's language. The command's own words for it are in English. */
export function drawProblem({ phrase, value, file, row, detail }) {
  const place = [element("b", { translate: "no" }, file), ...(row ? [", ", say(element("span", {}), "row", row)] : []), ": "];
  const parts = [element("p", {}, ...(file ? place : []), say(element("span", {}), phrase, value))];
  if (detail) parts.push(element("details", {}, say(element("summary", {}), "details"), element("p", { lang: "en" }, detail)));
  return element("div", {}, ...parts);
}
