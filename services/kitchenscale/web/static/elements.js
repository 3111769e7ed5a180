// Builds the answer's elements. Users' text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const DECADES = 2.4; // the width of every range picture, so that they can be compared by eye

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const short = (text) => text.replace(/tablespoons?/g, "tbsp").replace(/teaspoons?/g, "tsp").replace(/ounces?/g, "oz");

export function likelyRange({ low_text: low, high_text: high }) {
  return low === high ? low : `${low} to ${high}`;
}

export function rangePicture(estimate, written) {
  const ends = [estimate.low, estimate.high, written ?? estimate.amount].map(Math.log10);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const width = Math.max(DECADES, (most - least) * 1.1);
  const x = (amount) => `${Math.min(98, Math.max(2, 50 + ((Math.log10(amount) - (least + most) / 2) / width) * 100))}%`;
  const picture = shape("svg", { "aria-hidden": "true" });
  picture.append(
    shape("line", { class: "track", x1: 0, x2: "100%", y1: 7, y2: 7 }),
    shape("line", { class: "band", x1: x(estimate.low), x2: x(estimate.high), y1: 7, y2: 7 }),
    ...estimate.alternatives.map((other) => shape("circle", { class: "other", cx: x(other.amount), cy: 7, r: 2.5 })),
    shape("circle", { class: "point", cx: x(estimate.amount), cy: 7, r: 5 }),
  );
  if (written) picture.append(shape("circle", { class: "written", cx: x(written), cy: 7, r: 5 }));
  const caption = element("p", {}, element("span", { className: "unseen" }, "Likely range: "), short(likelyRange(estimate)));
  return element("div", { className: "range", title: "Four recipes in five fall in this range" }, picture, caption);
}

export function remark(text) {
  return element("p", { className: "remark" }, `${text[0].toUpperCase()}${text.slice(1)}.`);
}

// `write` is told the amount that the cook chose for this line; an empty one asks for an estimate.
export function row(line, index, write) {
  if (line.source === "heading") return element("li", { className: "row heading" }, line.name);
  const { estimate, check } = line;
  const suspect = check?.suspect;
  const text = (estimate ?? line.measure)?.text ?? "";
  const amount = element("input", { id: `amount-${index}`, defaultValue: text, autocomplete: "off" });
  amount.setAttribute("aria-label", `${estimate ? "Estimated amount" : "Amount"} of ${line.name}`);
  amount.disabled = line.source === "unreadable";
  amount.addEventListener("change", () => write((amount.defaultValue = amount.value).trim()));

  const offers = suspect ? [check.expected] : (estimate?.alternatives ?? []);
  const chips = offers.map((offer) => {
    const choose = () => {
      amount.focus({ preventScroll: true });
      write(offer.text);
    };
    return element("button", { type: "button", ariaLabel: `Use ${offer.text} ${line.name}`, onclick: choose }, short(offer.text));
  });
  const badge = estimate && element("span", { className: "badge" }, estimate.discretionary ? "estimate · your choice" : "estimate");
  const about = element(
    "div",
    { className: "about" },
    element("p", {}, element("span", { className: "name" }, line.name), " ", badge),
    chips.length && element("div", { className: "chips" }, suspect ? "use" : "or", ...chips),
    suspect && remark(`this looks wrong: expected ${likelyRange(check.expected)}`),
    ...line.warnings.map((warning) => remark(warning.message)),
  );
  const picture = estimate
    ? estimate.low < estimate.high && rangePicture(estimate)
    : suspect && rangePicture(check.expected, line.measure.amount);
  return element("li", { className: `row ${line.source}${suspect ? " suspect" : ""}` }, amount, about, picture);
}
