// Brings recipes in from a paste or from files. Each becomes a recipe of its own, so that none overwrites another.

import { Latest, call } from "./api.js";
import { byId } from "./dom.js";
import { counted, sentence } from "./format.js";
import { faultText, notify } from "./notices.js";
import { fieldsOf, newRecipe } from "./recipe.js";
import * as store from "./store.js";

const MOST_DETAILS = 5;
const MOST_MIB = 16; // the server's limit; a much larger upload would be cut off before its refusal came
const UNDO = { label: "Undo", run: store.undo };

/** The recipes' fields, and whatever the reader had to say. */
async function read(content, name, signal) {
  const prefix = name ? `${name}: ` : "";
  let answer;
  try {
    answer = await call(name ? `v1/read?${new URLSearchParams({ name })}` : "v1/read", content, signal);
  } catch (error) {
    if (!["INVALID_ARGUMENT", "INTERNAL"].includes(error.code)) throw error;
    answer = { records: [], unread: error.message };
  }
  const { records, unread } = answer;
  const remarks = records.flatMap(({ place, error, notes }) => (error ? [`${place}: ${error}`, ...notes] : notes));
  return {
    found: records.filter((record) => record.recipe).map(fieldsOf),
    remarks: [...remarks, unread].filter(Boolean).map((remark) => (prefix ? `${prefix}${remark}.` : sentence(remark))),
  };
}

function report(recipes, remarks, otherwise) {
  const details = remarks.slice(0, MOST_DETAILS);
  if (remarks.length > MOST_DETAILS) details.push(`And ${remarks.length - MOST_DETAILS} more.`);
  if (!recipes.length) return notify(otherwise, { details, isFault: true });
  const [first] = recipes;
  const aside = first.setAside.length ? `, and set ${counted(first.setAside.length, "line")} aside` : "";
  const text = recipes.length > 1 ? `Read ${recipes.length} recipes. The others are under “Your recipes”.` : `Read the recipe${aside}.`;
  notify(text, { details, action: UNDO, isBrief: !details.length });
}

/** The text is kept at once, as it is. It is taken apart by `settlePaste` when the API answers. */
function addPaste(text) {
  const recipe = store.current();
  const isBeingStarted = !recipe.lines.trim() && !recipe.imported;
  const fields = { lines: text, unread: true, imported: true };
  if (isBeingStarted) store.update(fields);
  else store.add([newRecipe(fields)]);
  if (location.hash === "#shopping") location.hash = "#recipe";
}

export async function settlePaste(recipe, signal) {
  const { found, remarks } = await read(recipe.lines, "", signal);
  signal.throwIfAborted();
  const [first = {}, ...others] = found;
  const stated = Object.entries(first).filter(([, value]) => value !== ""); // what was typed beforehand fills the gaps
  const added = others.map((fields) => newRecipe({ ...fields, imported: true }));
  store.amend({ ...Object.fromEntries(stated), unread: false }, added);
  report(found.length ? [store.current(), ...added] : [], remarks, "No recipe was found in the paste, so it was left as it is.");
}

/** A paste into the middle of a list stays there. If it is a whole recipe, the cook is offered it as one. */
async function offerAsRecipe(text) {
  const { found } = await read(text, "").catch(() => ({ found: [] }));
  const id = store.current().id;
  if (!found.some((fields) => fields.method || fields.yield)) return;
  const run = () => {
    if (store.current().id === id) store.update({ lines: store.current().lines.replace(text, "") });
    addPaste(text);
  };
  notify("That looks like a whole recipe.", { action: { label: "Open it by itself", run } });
}

function pasted(event) {
  const { target, clipboardData } = event;
  const text = clipboardData.getData("text").replace(/\r\n?/g, "\n");
  if (!text && clipboardData.files.length) return openFiles([...clipboardData.files]);
  const isLong = text.trim().includes("\n") || /^\s*[{<]/.test(text);
  const isForOneField = target.closest?.("input, textarea") && !["lines", "title"].includes(target.id);
  if (!isLong || isForOneField) return;
  if (target.id === "lines") {
    const { value, selectionStart, selectionEnd } = target;
    if ((value.slice(0, selectionStart) + value.slice(selectionEnd)).trim()) return offerAsRecipe(text);
  }
  event.preventDefault();
  addPaste(text);
}

function openFiles(files) {
  notify(`Reading ${files.length > 1 ? counted(files.length, "file") : files[0].name}…`);
  const answers = [];
  new Latest().run({
    async ask(signal) {
      for (const file of files.slice(answers.length)) answers.push(await readFile(file, signal));
    },
    answered() {
      const recipes = answers.flatMap(({ found }) => found).map((fields) => newRecipe({ ...fields, imported: true }));
      if (recipes.length) store.add(recipes);
      report(recipes, answers.flatMap(({ remarks }) => remarks), "No recipe could be read.");
    },
    failed: (error) => notify(faultText(error), { isFault: true }),
  });
}

async function readFile(file, signal) {
  if (file.size > MOST_MIB * 2 ** 20) return { found: [], remarks: [`${file.name} is larger than ${MOST_MIB} MiB, which is the limit here.`] };
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    return { found: [], remarks: [`${file.name} cannot be opened. If it is a folder, zip it or drop its files.`] };
  }
  return read(file, file.name, signal);
}

export function startImporting() {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  const showTarget = (shown) => (byId("drop").hidden = !shown);
  document.addEventListener("paste", pasted);
  byId("open").addEventListener("click", () => byId("files").click());
  byId("files").addEventListener("change", ({ target }) => {
    if (target.files.length) openFiles([...target.files]);
    target.value = "";
  });
  document.addEventListener("dragover", (event) => holdsFiles(event) && (event.preventDefault(), showTarget(true)));
  document.addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  document.addEventListener("drop", (event) => {
    showTarget(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  });
}
