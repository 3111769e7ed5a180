// node example.js [HOST:PORT]
import { Code } from "@connectrpc/connect";

import { connect, UnitSystem } from "./index.js";

const client = connect(process.argv[2]);
const lines = (...texts) => texts.map((line) => ({ line }));
const pancakes = { id: "pancakes", title: "Pancakes", servings: 4, ingredients: lines("200 g flour", "milk", "eggs") };

const { result } = await client.completeRecipe({ recipe: pancakes, options: { system: UnitSystem.METRIC } });
for (const line of result.ingredients) console.log(line.display);

const { result: weighed } = await client.weighRecipe({ recipe: pancakes, size: { case: "servings", value: 8 } });
const { food, grams } = weighed.ingredients[0].weight;
console.log(food.id, grams.value, "g;", Math.round(weighed.weight.perServing.kcal.value), "kcal a serving");

async function* requests() {
  yield { recipe: { id: "empty" } };
  yield { recipe: pancakes };
}
for await (const { result } of client.streamRecipes(requests())) console.log(result.id, result.error?.code ?? "OK");

await client.predictIngredient({ target: "" }).catch((error) => console.log(Code[error.code], error.rawMessage));
