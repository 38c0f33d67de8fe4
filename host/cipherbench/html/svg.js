// The parts of a chart. All text is measured and given room, so none is clipped or overprinted.

const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const TEXT_PX = 12;
const LINE_PX = 15;
const SLACK = 1.08; // For a reader of the saved file whose font is a little wider.
const RULER = document.createElement("canvas").getContext("2d");
const MARKERS = [
  "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "M-3.5-3.5h7v7h-7z",
  "M0-4.5l4.5 8h-9z",
];
const DIAMOND = "M0-6l6 6l-6 6l-6-6z";

function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  }
  node.append(...children);
  return node;
}

function textWidth(text, px = TEXT_PX) {
  RULER.font = `${px}px ${FONT}`;
  return SLACK * RULER.measureText(text).width;
}

function widest(texts) {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

// Breaks at spaces, then after hyphens and slashes, and last of all anywhere.
function wrap(text, room, px = TEXT_PX) {
  const fits = (piece) => textWidth(piece.trimEnd(), px) <= room;
  const pieces = text.replace(/[\s\p{C}]+/gu, " ").split(/(?<= )/)
    .flatMap((piece) => (fits(piece) ? [piece] : piece.split(/(?<=[-/_@])/)))
    .flatMap((piece) => (fits(piece) ? [piece] : [...piece]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

// Lines of text, with their middle at y.
function label(lines, x, y, attributes = {}) {
  const top = y - (LINE_PX * (lines.length - 1)) / 2 + 4;
  const spans = lines.map((line, index) =>
    shape("tspan", { x, y: top + LINE_PX * index }, index ? ` ${line}` : line)
  );
  return shape("text", { fill: "currentColor", ...attributes }, ...spans);
}

function stroke(points, attributes = {}) {
  const d = `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
  return shape("path", { d, fill: "none", stroke: "currentColor", ...attributes });
}

function gridLine(from, to) {
  return stroke([from, to], { opacity: 0.13 });
}

function marker(d, x, y, fill, tip = "") {
  const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
  return shape("path", { d, fill, transform }, ...(tip ? [tooltip(tip)] : []));
}

function tooltip(text) {
  return shape("title", {}, text.replace(/\p{C}/gu, " "));
}

// A drawing that grows downwards.
class Sheet {
  nodes = [];
  y = 4;

  constructor(width) {
    this.width = width;
  }

  add(...nodes) {
    this.nodes.push(...nodes);
  }

  paragraph(text, { px = TEXT_PX, centred = false, ...attributes } = {}) {
    const lines = wrap(text, this.width - 4, px);
    const place = { "font-size": px, "text-anchor": centred ? "middle" : "start" };
    const height = LINE_PX * lines.length;
    this.add(
      label(lines, centred ? this.width / 2 : 2, this.y + height / 2, { ...place, ...attributes }),
    );
    this.y += height + 6;
  }

  // Each entry has a `text` and a `swatch(x, y)`. One with a `toggle` can be pressed.
  legend(entries) {
    let [x, tallest] = [2, 0];
    for (const { text, swatch, toggle, off } of entries) {
      const lines = wrap(text, this.width - 30);
      const [width, height] = [24 + widest(lines), LINE_PX * lines.length + 5];
      if (x + width > this.width) [x, tallest, this.y] = [2, 0, this.y + tallest];
      const middle = this.y + height / 2;
      const entry = shape(
        "g",
        { class: "key" },
        ...swatch(x + 9, middle),
        label(lines, x + 23, middle),
      );
      if (toggle) {
        entry.prepend(shape("rect", { x, y: this.y, width, height, "fill-opacity": 0 }));
        Object.assign(entry, { role: "button", tabIndex: 0, ariaPressed: !off, onclick: toggle });
        entry.onkeydown = (event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          toggle();
        };
      }
      this.add(entry);
      [x, tallest] = [x + width + 8, Math.max(tallest, height)];
    }
    this.y += tallest + 6;
  }

  // Grid lines from `top` down to here. A tick whose label has no room is left out.
  xAxis(ticks, top, title) {
    let free = 0;
    for (const { x, text } of ticks) {
      const half = textWidth(text) / 2;
      if (x - half < free || x + half > this.width) continue;
      this.nodes.unshift(gridLine([x, top], [x, this.y]));
      this.add(label([text], x, this.y + 11, { "text-anchor": "middle", class: "tick" }));
      free = x + half + 6;
    }
    this.y += LINE_PX + 7;
    this.paragraph(title, { centred: true });
  }

  yAxis(ticks, left, right) {
    let free = Infinity;
    for (const { y, text } of ticks) {
      if (y > free) continue;
      this.add(
        gridLine([left, y], [right, y]),
        label([text], left - 5, y, { "text-anchor": "end", class: "tick" }),
      );
      free = y - 1.5 * LINE_PX;
    }
  }

  finish(attributes = {}, margin = 0) {
    const [width, height] = [this.width + 2 * margin, Math.ceil(this.y) + 2 * margin];
    const frame = { width, height, viewBox: `${-margin} ${-margin} ${width} ${height}` };
    return shape(
      "svg",
      { ...frame, "font-family": FONT, "font-size": TEXT_PX, ...attributes },
      ...this.nodes,
    );
  }
}

function tickText(value) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 6 });
}

// Round values from 0 up to `most`.
function linearTicks(most, count = 5) {
  const decade = 10 ** Math.floor(Math.log10(most / count));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade * count >= most * 0.999);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

// A logarithmic range round the values. `share` gives a value's place in it, from 0 to 1.
function logRange(values) {
  const logs = values.map(Math.log10);
  const [least, most] = [Math.min(...logs), Math.max(...logs)];
  const pad = Math.max(0.05 * (most - least), 0.15 - (most - least) / 2);
  const [low, span] = [least - pad, most - least + 2 * pad];
  const share = (value) => (Math.log10(value) - low) / span;
  const steps = span > 3.5 ? [1] : span > 1 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
  const ticks = Array.from(
    { length: Math.ceil(span) + 1 },
    (_, index) => 10 ** (Math.floor(low) + index),
  )
    .flatMap((decade) => steps.map((step) => step * decade))
    .filter((value) => share(value) >= 0 && share(value) <= 1);
  return { share, ticks };
}
