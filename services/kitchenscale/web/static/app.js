// The page's state is its form. Every change asks the API again.

import { Latest, post } from "./api.js";
import { element, rangePicture, remark, row } from "./elements.js";
import { EXAMPLES } from "./examples.js";
import { curl, python } from "./snippets.js";

const TYPING_PAUSE = 180; // ms
const $ = (id) => document.getElementById(id);
const [answers, questions] = [new Latest(), new Latest()];

let shown = null; // the result on screen
let size = null; // the servings that the written amounts are for
let original = null; // the recipe before rescaling, so that 4, 5, 6 does not pile up rounding
let timer;

const call = (route, body, signal) => post(route, body, { signal, token: $("token").value.trim() });
const lines = () => $("lines").value.split("\n");
const servings = () => ($("servings").value === "" ? undefined : Number($("servings").value));

function request() {
  const system = document.querySelector("#system :checked").value;
  const tags = $("tags").value.split(",").map((tag) => tag.trim()).filter(Boolean);
  const ingredients = $("lines").value.trim() ? $("lines").value.replace(/\n\s*$/, "").split("\n") : [];
  return { recipe: { title: $("title").value, tags, servings: servings(), ingredients }, options: system ? { system } : undefined };
}

function setState(state, status = "") {
  $("answer").dataset.state = state;
  $("answer").ariaBusy = state === "loading";
  $("status").textContent = status;
  $("copy").disabled = state !== "ready";
  if (state === "empty" || state === "error") $("rows").replaceChildren();
}

function showSnippets(route, body) {
  const needsToken = !$("token-field").hidden;
  $("curl").textContent = curl(new URL(route, location.href).href, body, needsToken);
  $("python").textContent = python(body, needsToken);
}

// Whatever is on its way is out of date from this moment, though the next call waits for a pause in the typing.
function changed(pause = 0) {
  answers.cancel();
  questions.cancel();
  $("asked").replaceChildren();
  clearTimeout(timer);
  showSnippets("v1/check", request());
  if (!request().recipe.ingredients.length) return setState("empty");
  setState("loading", "Working…");
  timer = setTimeout(() => answers.run(complete, show, fail), pause);
}

async function complete(signal) {
  await rescale(signal);
  const body = request();
  showSnippets("v1/check", body);
  const [{ result }, converted] = await Promise.all([
    call("v1/check", body, signal),
    body.options && call("v1/rescale", { ...body, factor: 1 }, signal),
  ]);
  converted?.result.ingredients.forEach(({ measure, display }, index) => {
    if (measure) Object.assign(result.ingredients[index], { measure, display });
  });
  return result;
}

async function rescale(signal) {
  const wanted = servings();
  if (size && wanted && wanted !== size && $("rescaling").checked) {
    original ??= { ...request().recipe, servings: size };
    const { result } = await call("v1/rescale", { recipe: original, servings: wanted }, signal);
    signal.throwIfAborted();
    $("lines").value = result.ingredients.map((line) => (line.measure ? line.display : line.line)).join("\n");
    size = wanted;
  } else if (size && wanted > 0 && wanted !== size) {
    [size, original] = [wanted, null];
  }
}

function show(result) {
  shown = result;
  const active = document.activeElement;
  const typing = $("rows").contains(active) && active.value !== active.defaultValue ? active.value : null;
  const rows = result.ingredients.map((line, index) => line.source !== "blank" && row(line, index, (text) => write(index, line, text)));
  $("rows").replaceChildren(...rows.filter(Boolean));
  const again = !active.isConnected && $(active.id);
  if (again) {
    again.focus({ preventScroll: true });
    if (typing === null) again.select();
    else again.value = typing;
  }
  const count = (test) => result.ingredients.filter(test).length;
  const [estimated, suspect] = [count((line) => line.estimate), count((line) => line.check?.suspect)];
  const summary = `${estimated || "Nothing"} estimated${suspect ? `, ${suspect} to check` : ""}. Edit any amount and the rest follow.`;
  setState("ready", [summary, ...result.warnings.map((warning) => `Note: ${warning.message}.`)].join(" "));
}

function fail(error) {
  if (error.code === "UNAUTHENTICATED") $("token-field").hidden = false;
  $("error").textContent = `No amounts: ${error.message}.`;
  setState("error");
}

function edited(pause) {
  [size, original] = [servings() > 0 ? servings() : null, null];
  changed(pause);
}

function write(index, line, amount) {
  const all = lines();
  if (all[index] !== line.line) return; // the list has changed since this row was drawn
  line.line = `${amount} ${line.name}`.trim();
  all[index] = line.line;
  $("lines").value = all.join("\n");
  edited();
}

function load(recipe) {
  $("title").value = recipe.title;
  $("tags").value = recipe.tags.join(", ");
  $("servings").value = recipe.servings ?? "";
  $("lines").value = recipe.ingredients.join("\n");
  edited();
}

// A whole recipe pasted over the list fills the other fields too.
async function pasted(event) {
  const { value, selectionStart, selectionEnd } = $("lines");
  if (value.trim() && selectionEnd - selectionStart < value.length) return;
  const text = event.clipboardData.getData("text").replace(/\r\n?/g, "\n");
  const recipe = await call("page/paste", text).catch(() => null);
  if (!recipe || $("lines").value.trim() !== text.trim()) return;
  const typed = request().recipe;
  load({ ...recipe, title: recipe.title || typed.title, tags: recipe.tags.length ? recipe.tags : typed.tags, servings: recipe.servings ?? typed.servings });
}

function ask(event) {
  event.preventDefault();
  const body = { target: $("target").value, ...request() };
  showSnippets("v1/predict", body);
  $("asked").replaceChildren("Working…");
  questions.run(
    (signal) => call("v1/predict", body, signal),
    ({ estimate, warnings }) =>
      $("asked").replaceChildren(
        element("p", {}, "About ", element("strong", {}, estimate.text), ` ${body.target}`),
        rangePicture(estimate),
        ...warnings.map((warning) => remark(warning.message)),
      ),
    (error) => {
      $("asked").replaceChildren(remark(error.message));
      if (error.code === "UNAUTHENTICATED") fail(error);
    },
  );
}

function asText() {
  const written = shown.ingredients.map(({ estimate, display }) => (estimate && !estimate.discretionary ? `about ${display}` : display));
  const heading = [shown.title, shown.servings && `Serves ${shown.servings}`].filter(Boolean);
  return [...heading, ...(heading.length ? [""] : []), "Ingredients", ...written].join("\n");
}

async function copy(button, text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else { // plain HTTP on another host has no clipboard API
    document.addEventListener("copy", (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", text)), { once: true });
    document.execCommand("copy");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

for (const [name, recipe] of Object.entries(EXAMPLES)) {
  $("examples").append(element("button", { type: "button", onclick: () => load(recipe) }, name));
}
for (const id of ["title", "tags", "servings"]) $(id).addEventListener("input", () => changed(TYPING_PAUSE));
// A first number only states the size, and only once it is whole: "12" must not be taken for 1, then rescaled.
$("servings").addEventListener("change", () => (size ??= servings() > 0 ? servings() : null));
$("lines").addEventListener("input", () => edited(TYPING_PAUSE));
$("lines").addEventListener("paste", pasted);
$("system").addEventListener("change", () => changed());
$("token").addEventListener("change", () => changed());
$("retry").addEventListener("click", () => changed());
$("ask").addEventListener("submit", ask);
$("copy").addEventListener("click", () => copy($("copy"), asText()));
for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", () => copy(button, $(button.dataset.copies).textContent));
}
edited();
