// The cook's recipes: the page's one source. They are kept in the browser, and every change can be undone.

import { FORMAT, isBlank, newRecipe } from "./recipe.js";

const PREFIX = "kitchenscale.";
const RECIPE = "recipe."; // a key for each recipe, so that two tabs cannot overwrite each other's
const MOST_STEPS = 100;
const ONE_STEP = 2000; // ms; typing in one field with no longer a pause is undone at once

const recipes = new Map();
const listeners = [];
// A step holds what to put back: { recipes: { id: recipe or null }, currentId }.
const history = recall("history", "sessionStorage") ?? { undo: [], redo: [] };
let currentId = recall("current", "sessionStorage") ?? recall("current");
let lastTyping = { field: null, time: 0 };
const unsaved = new Set();

export function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** False if the browser's storage is full or turned off. */
export function keep(key, value, storage = "localStorage") {
  try {
    if (value === null) window[storage].removeItem(PREFIX + key);
    else window[storage].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const current = () => recipes.get(currentId);
export const all = () => [...recipes.values()].filter((recipe) => !isBlank(recipe)).sort((a, b) => a.id.localeCompare(b.id));
export const canUndo = () => history.undo.length > 0;
export const canRedo = () => history.redo.length > 0;
export const isSaved = () => unsaved.size === 0;

/** The listener is told whether the change was typed, and so is likely to be followed by another. */
export const subscribe = (listener) => listeners.push(listener);

/** Changes a recipe. `typedIn` names the field, if the change is one keystroke of many. */
export function update(changes, { typedIn = null, id = currentId } = {}) {
  const goesOn = typedIn && lastTyping.field === typedIn && Date.now() - lastTyping.time < ONE_STEP;
  const step = { recipes: { [id]: { ...recipes.get(id), ...changes } }, currentId };
  if (goesOn) apply(step);
  else record(step);
  lastTyping = { field: typedIn, time: Date.now() };
  announce(Boolean(typedIn));
}

/** Finishes a change with what the API said of it, so that both are undone together. */
export function amend(changes, added = []) {
  const undone = apply({ recipes: byIds([{ ...current(), ...changes }, ...added]), currentId });
  const last = history.undo.at(-1);
  if (last && added.length) last.recipes = { ...undone.recipes, ...last.recipes };
  announce();
}

/** Adds recipes, and opens the first. */
export function add(added) {
  record({ recipes: byIds(added), currentId: added[0].id });
  announce();
}

export function remove() {
  record({ recipes: { [currentId]: null }, currentId: null });
  announce();
}

export function open(id) {
  apply({ recipes: {}, currentId: id });
  announce();
}

export const undo = () => move(history.undo, history.redo);
export const redo = () => move(history.redo, history.undo);

function move(from, to) {
  if (!from.length) return;
  to.push(apply(from.pop()));
  announce();
}

function record(step) {
  history.undo = [...history.undo, apply(step)].slice(-MOST_STEPS);
  history.redo = [];
}

/** Returns the step that undoes it. */
function apply(step) {
  const undone = { recipes: {}, currentId };
  for (const [id, recipe] of Object.entries(step.recipes)) {
    undone.recipes[id] = recipes.get(id) ?? null;
    hold(id, recipe);
    const isEmpty = !recipe || isBlank(recipe);
    if (keep(RECIPE + id, isEmpty ? null : recipe) || isEmpty) unsaved.delete(id);
    else unsaved.add(id);
  }
  currentId = step.currentId;
  lastTyping = { field: null, time: 0 };
  return undone;
}

function hold(id, recipe) {
  if (recipe?.format === FORMAT) recipes.set(id, newRecipe(recipe));
  else recipes.delete(id);
}

function ensureCurrent() {
  if (recipes.has(currentId)) return;
  const recipe = all().at(-1) ?? newRecipe();
  recipes.set((currentId = recipe.id), recipe);
}

function announce(typed = false) {
  ensureCurrent();
  keep("current", currentId);
  keep("current", currentId, "sessionStorage");
  if (!keep("history", history, "sessionStorage")) keep("history", null, "sessionStorage");
  for (const listener of listeners) listener(typed);
}

const byIds = (list) => Object.fromEntries(list.map((recipe) => [recipe.id, recipe]));

function load(key) {
  if (!key?.startsWith(PREFIX + RECIPE)) return false;
  const id = key.slice((PREFIX + RECIPE).length);
  hold(id, recall(RECIPE + id));
  return true;
}

try {
  Object.keys(localStorage).forEach(load);
} catch {
  // Storage is turned off. The first change says so.
}
if (recall("current", "sessionStorage") && !recipes.has(currentId)) hold(currentId, newRecipe({ id: currentId }));
ensureCurrent();
addEventListener("storage", (event) => load(event.key) && announce());
