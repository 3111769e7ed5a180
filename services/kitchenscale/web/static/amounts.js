// The card that shows the current recipe at the chosen size, and keeps it up to date.

import { answer as ask, weighRequest } from "./answers.js";
import { Latest } from "./api.js";
import { copy, settled } from "./clipboard.js";
import { byId, choose, draw, element } from "./dom.js";
import { showDetected } from "./editor.js";
import { settleEdit } from "./edits.js";
import { exact, sentence, unbulleted } from "./format.js";
import { settlePaste } from "./importing.js";
import { setFault, setState } from "./notices.js";
import { drawNutrition } from "./nutrition.js";
import { linesOf, stepsOf } from "./recipe.js";
import { row } from "./rows.js";
import { drawSize } from "./size.js";
import * as store from "./store.js";

const TYPING_PAUSE = 200; // ms
const ONE_COLUMN = matchMedia("(max-width: 1060px)");
const card = byId("answer");
const answers = new Latest();
let asked = null; // what the answer on its way, or on screen, is for
let wasTyped = false;
let answer = null;

/** Asks again if anything that bears on the answer has changed, or if told to `insist`. */
export function refreshAmounts({ typed = false, insist = false } = {}) {
  const recipe = store.current();
  if (answer && answer.recipeId !== recipe.id) show(null);
  drawControls(recipe);
  const question = JSON.stringify([recipe.id, weighRequest(recipe), recipe.unread, recipe.edits]);
  if (question === asked && !insist) return card.dataset.state === "ready" && show(answer);
  [asked, wasTyped] = [question, typed];
  if (!linesOf(recipe).length) {
    answers.cancel();
    show(null);
    return setState(card, "empty");
  }
  setState(card, "loading");
  answers.run({ ask: (signal) => nextStep(recipe, signal), answered, failed, pause: typed ? TYPING_PAUSE : 0 });
}

/** Settling changes the recipe, which starts the next step. */
async function nextStep(recipe, signal) {
  if (recipe.unread) return settlePaste(recipe, signal);
  if (recipe.edits.length) return settleEdit(recipe, signal);
  return ask(recipe, signal);
}

function answered(latest) {
  const isBroughtIn = !answer && store.current().imported && !wasTyped;
  show(latest);
  if (isBroughtIn && ONE_COLUMN.matches) card.scrollIntoView(); // it lies below the whole form
  setState(card, "ready");
  showDetected(latest.shown.language);
  if (store.current().size && !latest.size) store.amend({ size: null });
}

function failed(error) {
  if (!error.passes) show(null);
  setFault(card, error);
}

function drawControls(recipe) {
  draw(byId("answer-heading"), recipe.title.trim() || "Amounts");
  choose(byId("system"), recipe.system);
  byId("by-weight").checked = recipe.byWeight;
  byId("on-list").checked = recipe.onList;
  drawSize(answer?.own);
}

function show(latest) {
  answer = latest;
  card.classList.toggle("answered", Boolean(answer));
  draw(byId("rows"), ...(answer?.shown.ingredients.map((_, index) => row(answer, index)) ?? []));
  draw(byId("status"), ...(answer ? summary(answer) : []));
  draw(byId("steps"), ...(answer ? method(answer).map((step) => element("p", {}, step)) : []));
  drawSize(answer?.own);
  drawNutrition(answer?.shown);
}

function summary({ shown, checked }) {
  const estimated = shown.ingredients.filter((line) => line.estimate).length;
  const suspect = checked.ingredients.filter((line) => line.check?.suspect).length;
  // A yield in pieces is no fault here: the size is then changed in pieces.
  const warnings = [...shown.warnings, ...checked.warnings].filter(({ code }) => !(code === "yield_without_servings" && shown.makes));
  return [
    element(
      "p",
      {},
      estimated && element("span", { class: "key estimated" }, `${estimated} estimated`),
      suspect && element("span", { class: "key suspect" }, `${suspect} to check`),
      estimated ? " Change any amount, and the estimates follow." : " Nothing had to be estimated.",
    ),
    ...[...new Set(warnings.map(({ message }) => message))].map((message) => element("p", { class: "note" }, sentence(message))),
  ];
}

function method({ size, own }) {
  const steps = stepsOf(store.current());
  if (!steps.length) return [];
  return ["Method", ...steps, ...(size ? [`Any amounts in the method are for ${exact(own.value)} ${own.noun}.`] : [])];
}

/** Without an answer, the recipe is copied as it was written. */
function asText() {
  const recipe = store.current();
  const paragraphs = (...groups) => groups.map((lines) => lines.filter(Boolean).join("\n")).filter(Boolean).join("\n\n");
  if (card.dataset.state !== "ready") return paragraphs([recipe.title, recipe.yield], [recipe.lines], [recipe.method]);
  const { title, servings, makes, ingredients, language } = answer.shown;
  const about = language === "en" ? "about " : "~";
  const lines = ingredients.map(({ estimate, display }) => (estimate && !estimate.discretionary ? about : "") + unbulleted(display));
  const size = makes?.text ?? (servings ? `Serves ${servings}` : !answer.size && recipe.yield);
  return paragraphs([title, size], ["Ingredients", ...lines], method(answer));
}

export function startAmounts() {
  byId("system").addEventListener("change", ({ target }) => store.update({ system: target.value }));
  byId("by-weight").addEventListener("change", ({ target }) => store.update({ byWeight: target.checked }));
  byId("on-list").addEventListener("change", ({ target }) => store.update({ onList: target.checked }));
  byId("copy").addEventListener("click", ({ target }) => copy(target, settled(card).then(asText)));
  byId("print").addEventListener("click", () => settled(card).then(() => print()));
}
