// The page's data, and what tables and charts share. Text enters the page only as text nodes.
"use strict";

const RUNS = JSON.parse(document.getElementById("data").textContent);
for (const run of RUNS) {
  for (const record of [...run.rows, ...run.fits, ...run.tests]) {
    const [provider, keyed, mode, op] = record.case.split("/");
    const [cipher, keyBits] = keyed.split("-");
    const algorithm = `${keyed}/${mode}`;
    const job = record.shape ? `${algorithm} (${record.shape})` : algorithm;
    Object.assign(record, { run, provider, cipher, keyBits, mode, op, algorithm, job });
  }
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function unique(values) {
  return [...new Set(values)];
}

const DECIMALS = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en-US", {
  minimumFractionDigits: digits, maximumFractionDigits: digits,
  roundingMode: "halfEven", signDisplay: "negative",
}));

// figure and sizeText follow wording.py.
function figure(value) {
  const magnitude = Math.abs(value);
  const whole = magnitude >= 99.95 || Number.isInteger(value);
  return DECIMALS[whole ? 0 : magnitude >= 9.995 ? 1 : magnitude >= 1 ? 2 : 3].format(value);
}

function sizeText(bytes) {
  for (const [unit, step] of [["MiB", 1 << 20], ["KiB", 1 << 10]]) {
    if (bytes && bytes % step === 0) return `${bytes / step} ${unit}`;
  }
  return `${figure(bytes)} B`;
}

function exportButton(label, onclick) {
  const title = `Save as ${label}`;
  return element("button", { type: "button", className: "export", title, onclick }, label);
}

function download(title, extension, href) {
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/-$/, "");
  element("a", { href, download: `${name}.${extension}` }).click();
}
