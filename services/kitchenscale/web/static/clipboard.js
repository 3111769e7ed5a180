// Copies text that may still be on its way from the API.

import { notify } from "./notices.js";

const CONFIRMATION = 1500; // ms

/** `text` is a string or a promise of one. */
export async function copy(button, text) {
  try {
    await write(Promise.resolve(text));
  } catch {
    return notify("The browser did not allow copying.", { isFault: true });
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), CONFIRMATION);
}

async function write(promised) {
  if (navigator.clipboard) {
    // Safari allows a write only during the click, so the clipboard is handed the promise.
    const content = promised.then((text) => new Blob([text], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  }
  // Plain HTTP on another host has no clipboard API.
  const text = await promised;
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("refused");
}

/** Resolves once the card has its answer or its fault. */
export function settled(card) {
  return new Promise((resolve) => {
    const look = () => card.dataset.state !== "loading" && (observer.disconnect(), resolve());
    const observer = new MutationObserver(look);
    observer.observe(card, { attributeFilter: ["data-state"] });
    look();
  });
}
