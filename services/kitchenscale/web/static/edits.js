// Writes a line that was changed in its row into the recipe, at the recipe's own size.

import { call } from "./api.js";
import { withLine } from "./recipe.js";
import * as store from "./store.js";

const placeOf = ({ written, checked }, index) => ({ index, line: written[index], name: checked.ingredients[index].name });

/** `text` is at the recipe's own size. */
export function writeLine(answer, index, text) {
  const recipe = store.current();
  if (recipe.id !== answer.recipeId) return;
  const place = placeOf(answer, index);
  answer.written[index] = text; // the row may be changed again before the next answer
  store.update({ ...withLine(recipe, place, text), edits: recipe.edits.filter((edit) => edit.index !== index) });
}

/** `text` is at the size shown. At another size than the recipe's, it waits in the recipe for `settleEdit`. */
export function writeShownLine(answer, index, text) {
  if (!answer.size) return writeLine(answer, index, text);
  const recipe = store.current();
  if (recipe.id !== answer.recipeId) return;
  const { size, own, shown } = answer;
  const edit = { ...placeOf(answer, index), text, size: size.value, ownSize: own.value, language: shown.language };
  store.update({ edits: [...recipe.edits.filter((other) => other.index !== index), edit] });
}

export async function settleEdit(recipe, signal) {
  const [edit, ...edits] = recipe.edits;
  const { line, ingredient } = await atOwnSize(edit, signal).catch((error) => {
    if (error.code !== "INVALID_ARGUMENT") throw error;
    return { line: edit.text }; // the answer will name the fault, and the cook can mend it in the list
  });
  signal.throwIfAborted();
  const changes = withLine(recipe, edit, line);
  if (ingredient && changes.exact) changes.exact = [...changes.exact.filter((each) => each.line !== line), { line, ingredient }];
  store.amend({ ...changes, edits });
}

// Written text is rounded, so 7 cups for 10 would come back as 6 7/8. A plain amount is kept as a number instead.
async function atOwnSize({ text, size, ownSize, language }, signal) {
  const ask = async (route, ingredient, more) => {
    const recipe = { ingredients: [ingredient], servings: size, language };
    return (await call(route, { recipe, ...more }, signal)).result.ingredients[0];
  };
  const { source, measure, parts, name } = await ask("v1/complete", text);
  if (!["given", "unreadable"].includes(source)) return { line: text };
  const isSizedPack = parts.container && measure?.type !== "count";
  if (!measure || measure.min_value !== measure.max_value || parts.second_amount || isSizedPack || !name) {
    return { line: (await ask("v1/rescale", text, { servings: ownSize })).display };
  }
  const ingredient = { name, value: (measure.value * ownSize) / size, unit: measure.unit };
  return { line: (await ask("v1/complete", ingredient)).line, ingredient };
}
