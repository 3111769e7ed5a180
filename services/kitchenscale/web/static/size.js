// The control for how much to make. It changes the view, and never what was written.

import { byId, draw } from "./dom.js";
import { exact } from "./format.js";
import * as store from "./store.js";

const STEPS = { servings: 1, pieces: 1, factor: 0.5 };
const field = byId("size");
let own = null;

const wanted = () => store.current().size?.value ?? own.value;

export function drawSize(ownSize) {
  own = ownSize ?? (store.current().size && own); // a size that was refused must stay in reach
  byId("sizing").hidden = !own;
  if (!own) return;
  const isHalfTyped = field === document.activeElement && !(field.valueAsNumber > 0);
  if (!isHalfTyped && field.valueAsNumber !== wanted()) field.value = wanted();
  draw(byId("size-noun"), wanted() === 1 && own.kind === "servings" ? "serving" : own.noun);
  draw(byId("size-reset"), `Back to ${exact(own.value)}`);
  byId("size-reset").hidden = !store.current().size;
}

function resize(value) {
  if (value > 0) store.update({ size: value === own.value ? null : { kind: own.kind, value } }, { typedIn: "size" });
}

function step(direction) {
  const length = STEPS[own.kind];
  const round = direction > 0 ? Math.floor : Math.ceil;
  resize((round(wanted() / length) + direction) * length);
}

export function startSize() {
  field.addEventListener("input", () => resize(field.valueAsNumber));
  field.addEventListener("blur", () => drawSize(own));
  byId("fewer").addEventListener("click", () => step(-1));
  byId("more").addEventListener("click", () => step(1));
  byId("size-reset").addEventListener("click", () => {
    byId("more").focus();
    resize(own.value);
  });
}
