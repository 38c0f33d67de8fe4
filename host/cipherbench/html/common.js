// The page's data, its address, and what tables and charts share.
// Text enters the page only as text nodes.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const RUNS = new Map(DATA.runs.map((run) => [run.label, run]));

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Makes a change, and scrolls so that a node stays where it was in the window.
function holding(node, change) {
  const before = node.getBoundingClientRect().top;
  change();
  scrollBy(0, node.getBoundingClientRect().top - before);
}

function unique(values) {
  return [...new Set(values)];
}

const DECIMALS = [0, 1, 2, 3].map((digits) =>
  new Intl.NumberFormat("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    roundingMode: "halfEven",
    signDisplay: "negative",
  })
);

// As wording.figure.
function figure(value) {
  const magnitude = Math.abs(value);
  const whole = magnitude >= 99.95 || Number.isInteger(value);
  return DECIMALS[whole ? 0 : magnitude >= 9.995 ? 1 : magnitude >= 1 ? 2 : 3].format(value);
}

// What a saved table or chart says of the runs that its records come from.
function provenance(records) {
  return unique(records.map((record) => record.run)).map((label) => RUNS.get(label).provenance);
}

function smallButton(label, title, onclick) {
  return element("button", { type: "button", className: "export", title, onclick }, label);
}

// As charts.file_name.
function download(title, extension, type, text) {
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 180).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${name}.${extension}` }).click();
}

// The address holds the whole view, as in report.html#rows?rows=gcm&rows.sort=flash.
const view = {
  settings: new URLSearchParams(),
  listeners: [],

  get(name) {
    return this.settings.get(name) ?? "";
  },

  set(section, changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.settings.set(name, value);
      else this.settings.delete(name);
    }
    const query = String(this.settings);
    history.replaceState(null, "", query ? `#${section}?${query}` : `#${section}`);
  },

  refresh() {
    for (const listener of this.listeners) listener();
  },

  // A plain link to a section keeps the settings.
  follow() {
    const [, section, query] = location.hash.match(/^#?([^?]*)(?:\?(.*))?$/);
    if (query !== undefined) this.settings = new URLSearchParams(query);
    this.refresh();
    if (section) this.set(section, {});
    document.getElementById(section || "top")?.scrollIntoView();
  },
};

function linkButton(section) {
  const button = smallButton("Copy link", "Copy the address of this view", async () => {
    view.set(section, {});
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
    } catch {
      button.textContent = "See the address bar";
    }
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  });
  return button;
}

addEventListener("DOMContentLoaded", () => view.follow());
addEventListener("hashchange", () => view.follow());

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((one) => (one.open = false)), { once: true });
});
