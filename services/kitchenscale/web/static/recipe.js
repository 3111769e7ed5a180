// A recipe as the page keeps it: what the cook wrote, and beside it how they want to see it. Never changed in place.

export const FORMAT = 1;

let lastTime = 0;

/** Ids sort in the order that they were made. */
function newId() {
  lastTime = Math.max(lastTime + 1, Date.now());
  return `${lastTime.toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

export function newRecipe(fields = {}) {
  return {
    format: FORMAT,
    id: fields.id ?? newId(),
    // As written.
    title: "",
    tags: "",
    yield: "",
    lines: "",
    method: "",
    language: "",
    servings: null, // from a file that gives them beside its yield
    totalGrams: null,
    setAside: [],
    pins: [], // { line, food, name }: the food chosen for a line
    exact: [], // { line, ingredient }: the structured ingredient that a line stands for
    imported: false,
    // Waiting for the API.
    unread: false, // `lines` is a whole paste
    edits: [], // { index, line, name, text, size, ownSize, language }: lines typed at another size
    // The view.
    size: null, // { kind: "servings" | "pieces" | "factor", value }
    system: "",
    byWeight: false,
    onList: false,
    ...fields,
  };
}

/** The fields of a recipe, from one of the records of /v1/read. */
export function fieldsOf({ recipe, lines, set_aside: setAside }) {
  const singleLines = lines.map((line) => line.replace(/\s*[\r\n]+\s*/g, " "));
  const structured = recipe.ingredients.map((ingredient, index) => ({ line: singleLines[index], ingredient }));
  return {
    title: recipe.title ?? "",
    tags: recipe.tags.join(", "),
    yield: recipe.yield_text ?? String(recipe.servings ?? ""),
    servings: recipe.yield_text ? (recipe.servings ?? null) : null,
    lines: singleLines.join("\n"),
    method: recipe.directions.join("\n"),
    language: recipe.language ?? "",
    totalGrams: recipe.total_grams ?? null,
    exact: structured.filter(({ ingredient }) => typeof ingredient !== "string"),
    setAside,
  };
}

export const linesOf = (recipe) => (recipe.lines.trim() ? recipe.lines.replace(/\n\s*$/, "").split("\n") : []);
export const stepsOf = (recipe) => recipe.method.split("\n").filter((step) => step.trim());
export const nameOf = (recipe) => recipe.title.trim() || `Untitled${recipe.lines.trim() ? `: ${recipe.lines.trim().split("\n")[0].slice(0, 40)}` : ""}`;
export const isBlank = (recipe) => ![recipe.title, recipe.tags, recipe.yield, recipe.lines, recipe.method, ...recipe.setAside].join("").trim();
export const sizeField = ({ size }) => (size ? { [size.kind]: size.value } : {});

/** The API's Recipe. */
export function asRequest(recipe) {
  const isNumber = /^[1-9]\d*(\.\d+)?$/.test(recipe.yield.trim());
  const fields = {
    title: recipe.title,
    tags: recipe.tags.split(",").map((tag) => tag.trim()).filter(Boolean),
    servings: recipe.servings ?? (isNumber ? Number(recipe.yield) : null),
    yield_text: isNumber ? "" : recipe.yield.trim(),
    language: recipe.language,
    total_grams: recipe.totalGrams,
    ingredients: linesOf(recipe).map((line) => ingredientOf(recipe, line)),
    directions: stepsOf(recipe),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value.length !== 0));
}

function ingredientOf(recipe, line) {
  const exact = recipe.exact.find((each) => each.line === line)?.ingredient;
  const pin = recipe.pins.find((each) => each.line === line);
  if (!pin) return exact ?? line;
  return { ...(exact ?? { line }), food: pin.food };
}

/** The changes for a new text of the list. A chosen food follows its line for as long as the line names it. */
export function withLines(recipe, text) {
  const [before, after] = [new Set(recipe.lines.split("\n")), new Set(text.split("\n"))];
  const added = [...after].filter((line) => !before.has(line));
  const followed = (pin) => (after.has(pin.line) ? pin.line : added.find((line) => line.includes(pin.name)));
  return {
    lines: text,
    pins: recipe.pins.map((pin) => ({ ...pin, line: followed(pin) })).filter((pin) => pin.line),
    exact: recipe.exact.filter((each) => after.has(each.line)),
    unread: false,
  };
}

/** The changes that put `text` in place of `line`, which was at `index` and names `name`. None if it has gone. */
export function withLine(recipe, { index, line, name }, text) {
  const lines = recipe.lines.split("\n");
  let place = lines[index] === line ? index : lines.indexOf(line);
  if (place < 0 && lines[index]?.includes(name)) place = index; // its amount has changed since
  if (place < 0) return {};
  const changes = withLines(recipe, lines.with(place, text).join("\n"));
  const pin = recipe.pins.find((each) => each.line === lines[place]);
  if (pin) changes.pins = [...changes.pins.filter((each) => each.line !== text), { ...pin, line: text }];
  return changes;
}

/** The changes that choose a line's food. An empty `food` leaves the choice to the API. */
export function withFood(recipe, line, name, food) {
  return { pins: [...recipe.pins.filter((pin) => pin.line !== line), { line, name, food }].filter((pin) => pin.food) };
}
