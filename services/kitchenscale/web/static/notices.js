// Tells the cook what has just happened, and what has gone wrong.

import { button, byId, draw, element } from "./dom.js";
import { sentence } from "./format.js";

const BRIEF = 8000; // ms

/** Unless it `isBrief`, it stays until the next change, or until it is closed. `action` is { label, run }. */
export function notify(text, { action, details = [], isFault = false, isBrief = false } = {}) {
  const run = () => {
    dismiss();
    byId("recipes").focus({ preventScroll: true });
    action.run();
  };
  const words = element("div", {}, element("p", {}, text), ...details.map((detail) => element("p", { class: "small" }, detail)));
  const close = button({ class: "plain close", "aria-label": "Close this message", onclick: dismiss }, "×");
  const notice = element("div", { class: isFault ? "notice fault" : "notice" }, words, action && button({ onclick: run }, action.label), close);
  byId("notices").replaceChildren(notice);
  if (isBrief) setTimeout(() => notice.matches(":hover, :focus-within") || notice.remove(), BRIEF);
}

export function dismiss() {
  draw(byId("notices"));
}

export function faultText(error) {
  if (error.passes) return "KitchenScale is not answering. Your recipe is kept, and this will catch up by itself.";
  if (error.code === "UNAUTHENTICATED") return "This server needs a token. Enter it at the top of the page.";
  return error.message.startsWith("recipe.") ? `${error.message}.` : sentence(error.message);
}

/** A card is "empty", "loading", "ready", "waiting" for the services, or in "error". */
export function setState(card, state, error) {
  card.dataset.state = state;
  card.ariaBusy = state === "loading";
  // A fault stays up through the next try, so that the card does not jump.
  if (state !== "loading") draw(card.querySelector(".fault"), error && faultText(error));
}

export function setFault(card, error) {
  setState(card, error.passes ? "waiting" : "error", error);
}
