// Derives what is shown from what was written, by asking the API. Nothing here is written back into a recipe.

import { call } from "./api.js";
import { asRequest, linesOf, sizeField } from "./recipe.js";

let lastCheck = { body: null, result: null };

/** The body for /v1/weigh, whose answer is what the page shows. */
export function weighRequest(recipe) {
  const options = { ...(recipe.system && { system: recipe.system }), ...(recipe.byWeight && { measure_by: "weight" }) };
  if (!Object.keys(options).length) return { recipe: asRequest(recipe), ...sizeField(recipe) };
  // Written amounts are converted only by a rescaling, if need be by 1.
  return { recipe: asRequest(recipe), options, ...(recipe.size ? sizeField(recipe) : { factor: 1 }) };
}

/** The recipe's own size, in the terms in which it is best changed. */
function ownSize({ servings, makes }) {
  if (servings) return { kind: "servings", value: servings, noun: "servings" };
  if (makes?.measure.type === "count") return { kind: "pieces", value: makes.measure.amount, noun: makes.noun || "pieces" };
  return { kind: "factor", value: 1, noun: "× the recipe" };
}

/** Amounts are judged as they were written, so that no size or system can raise a flag or hide one. */
async function check(recipe, signal) {
  const body = { recipe: asRequest(recipe) };
  if (lastCheck.body !== JSON.stringify(body)) {
    const { result } = await call("v1/check", body, signal).catch((error) => {
      if (error.code !== "FAILED_PRECONDITION") throw error;
      return call("v1/complete", body, signal); // the model cannot check
    });
    lastCheck = { body: JSON.stringify(body), result };
  }
  return lastCheck.result;
}

/** `shown` is the result in the cook's view, and `checked` the one as written. A size that no longer fits is left out. */
export async function answer(recipe, signal) {
  const weigh = (sized) => call("v1/weigh", weighRequest(sized), signal);
  const [checked, unsized] = await Promise.all([check(recipe, signal), !recipe.size && weigh(recipe)]);
  const own = ownSize(checked);
  const size = recipe.size?.kind === own.kind ? recipe.size : null;
  const { result: shown } = unsized || (await weigh({ ...recipe, size }));
  return { recipeId: recipe.id, written: linesOf(recipe), shown, checked, own, size };
}
