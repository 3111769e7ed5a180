// Builds and updates elements. Users' text only ever becomes a text node or an attribute's value.

const SVG_TAGS = new Set(["svg", "line", "circle"]);
const HANDLERS = ["onclick", "onchange", "oninput", "onfocus", "onblur", "onkeydown"];

export const byId = (id) => document.getElementById(id);

/** An attribute that is false or undefined is left out, and so is a child that is false, undefined or empty. */
export function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) made[name] = value;
    else if (value !== false && value !== undefined) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

export function button(attributes, ...children) {
  return element("button", { type: "button", ...attributes }, ...children);
}

/** Gives `parent` these children by changing the ones it has, so that focus, typing and a half-made click survive. */
export function draw(parent, ...children) {
  const wanted = children.filter(Boolean).map((child) => (typeof child === "string" ? new Text(child) : child));
  const present = [...parent.childNodes];
  wanted.forEach((child, index) => (present[index] ? patch(present[index], child) : parent.append(child)));
  present.slice(wanted.length).forEach((child) => child.remove());
}

function patch(present, wanted) {
  if (present.nodeName !== wanted.nodeName || present.id !== wanted.id) return present.replaceWith(wanted);
  if (present instanceof Text) {
    if (present.data !== wanted.data) present.data = wanted.data;
    return;
  }
  if (present instanceof HTMLTextAreaElement) patchText(present, wanted.value);
  if (present instanceof HTMLInputElement) present.checked = wanted.checked;
  for (const name of present.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  for (const name of HANDLERS) present[name] = wanted[name];
  draw(present, ...wanted.childNodes);
}

/** Whether a field that is saved on leaving it holds something that is not saved yet. */
export const isBeingEdited = (field) => field.dataset.saved !== undefined && field.value !== field.dataset.saved;

function patchText(field, text) {
  if (field.value === text || isBeingEdited(field)) return;
  const wasSelected = field === document.activeElement && field.selectionEnd - field.selectionStart === field.value.length;
  field.value = text;
  if (wasSelected) field.select();
}

/** Leaves the caret where it is if the field already holds the text. */
export function setValue(field, text) {
  if (field.value !== text) field.value = text;
}

export function choose(group, value) {
  for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === value;
}
