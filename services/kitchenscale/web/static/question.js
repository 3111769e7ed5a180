// Asks how much of one more ingredient the recipe needs.

import { Latest, call } from "./api.js";
import { button, byId, draw, element } from "./dom.js";
import { likelyRange, sentence } from "./format.js";
import { faultText } from "./notices.js";
import { amountPicture } from "./pictures.js";
import { asRequest } from "./recipe.js";
import { showSnippets } from "./snippets.js";
import * as store from "./store.js";

const questions = new Latest();

/** An answer is for the recipe as it was. */
export function forgetQuestion() {
  questions.cancel();
  draw(byId("asked"));
}

function show(target, { estimate, warnings }) {
  const add = () => {
    byId("target").value = "";
    byId("target").focus();
    store.update({ lines: `${store.current().lines.trimEnd()}\n${target}`.trimStart() });
  };
  draw(
    byId("asked"),
    element("p", {}, "About ", element("strong", {}, estimate.text), ` ${target}`, store.current().size && ", at the size written"),
    element("div", { class: "range" }, amountPicture(estimate), element("p", {}, likelyRange(estimate))),
    button({ onclick: add }, "Add to the recipe"),
    ...warnings.map(({ message }) => element("p", { class: "remark" }, sentence(message))),
  );
}

export function startQuestion() {
  byId("ask").addEventListener("submit", (event) => {
    event.preventDefault();
    const recipe = store.current();
    const body = { target: byId("target").value.trim(), recipe: asRequest(recipe), ...(recipe.system && { options: { system: recipe.system } }) };
    showSnippets("v1/predict", body);
    draw(byId("asked"), element("p", { class: "small" }, "Working…"));
    questions.run({
      ask: (signal) => call("v1/predict", body, signal),
      answered: (answer) => show(body.target, answer),
      failed: (error) => draw(byId("asked"), element("p", { class: "remark" }, faultText(error))),
    });
  });
}
