// The current request as a curl command and as Python.

const literal = JSON.stringify; // a JSON string is a Python string too

export function curl(url, body, needsToken) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const token = needsToken ? ['-H "Authorization: Bearer $TOKEN"'] : [];
  const parts = [`curl ${quoted(url)}`, ...token, "-H 'Content-Type: application/json'", `-d ${quoted(literal(body, null, 2))}`];
  return parts.join(" \\\n  ");
}

export function python({ target, recipe, options }, needsToken) {
  const { ingredients, ...rest } = recipe;
  const fields = Object.entries(rest).filter(([, value]) => value !== undefined);
  const chosen = options ? `, Options(system=${literal(options.system)})` : "";
  const call = target
    ? [`    print(client.predict_ingredient(${literal(target)}, recipe${chosen}).estimate.text)`]
    : [`    for line in client.check_recipe(recipe${chosen}).ingredients:`, "        print(line.display)"];
  return [
    ...(needsToken ? ["import os"] : []),
    `from kitchenscale_client import Client, ${options ? "Options, " : ""}Recipe`,
    "",
    "recipe = Recipe(",
    "    [",
    ...ingredients.map((line) => `        ${literal(line)},`),
    "    ],",
    ...fields.map(([name, value]) => `    ${name}=${literal(value)},`),
    ")",
    `with Client("127.0.0.1:50051"${needsToken ? ', token=os.environ["TOKEN"]' : ""}) as client:`,
    ...call,
  ].join("\n");
}
