// Chooses the rows for each chart from the reader's selection.

const PRINT_WIDTH = 320;
const MOST_BARS = 24;
const form = document.getElementById("choice");
const plots = new Map();

function ranked(run) {
  return run.rows.filter((row) => row.ranked);
}

function like(rows, example, ...fields) {
  return rows.filter((row) => fields.every((field) => row[field] === example[field]));
}

function fastestOfEach(rows, key) {
  const slowestFirst = rows.toSorted((a, b) => b.median - a.median);
  return [...new Map(slowestFirst.map((row) => [key(row), row])).values()].reverse();
}

function implementation(row) {
  return row.engine ? `${row.provider} (engine)` : row.provider;
}

// Yields { title, caption, plot, runs } for every chart that has something to show.
function* chartsFor(chosen) {
  const rows = ranked(chosen.run);
  const several = (some, field) => unique(some.map((row) => row[field])).length > 1;
  const chart = (title, caption, plot, runs = [chosen.run]) => ({ title, caption, plot, runs });
  const job = chosen.unfit ? `${chosen.job} (unfit for new designs)` : chosen.job;
  const size = sizeText(chosen.size);
  const setting = `${job}, ${chosen.op}, ${size}`;

  if (chosen.size) {
    const rivals = like(rows, chosen, "job", "op", "size");
    yield chart("Cost per byte by implementation", setting, bars(rivals, implementation));

    const sizes = like(rows, chosen, "job", "op");
    if (several(sizes, "size")) {
      const caption = `${job}, ${chosen.op}. Log axes, with confidence intervals`;
      yield chart("Cost against message size", caption, curves(sizes));
    }
    const linked = rivals.filter((row) => "flash" in row);
    if (linked.length) {
      const ram = "bytes of static RAM, heap, context and stack";
      yield chart("Speed against flash", setting, tradeOff(linked, "flash", "bytes of flash"));
      yield chart("Speed against RAM", setting, tradeOff(linked, "ram", ram));
    }
    const directions = like(rows, chosen, "job", "size");
    if (several(directions, "op")) {
      const plot = bars(directions, implementation, (row) => row.op);
      yield chart("Encrypt beside decrypt", `${job}, ${size}`, plot);
    }
    const keys = like(rows, chosen, "cipher", "mode", "shape", "op", "size");
    if (several(keys, "keyBits")) {
      const plot = bars(keys, implementation, (row) => `${row.keyBits}-bit key`);
      yield chart("Key sizes", setting.replace(`-${chosen.keyBits}`, ""), plot);
    }
  }

  const setup = like(rows, chosen, "job").filter((row) => !row.size);
  if (setup.length) {
    const plot = bars(setup, implementation, (row) => row.op.replace("setkey-", "to "));
    yield chart("Key setup", `${chosen.algorithm}, once for each key`, plot);
  }
  if (!chosen.size) return;

  const kin = like(rows, chosen, "authenticated", "shape", "op", "size");
  if (several(kin, "algorithm")) {
    const best = fastestOfEach(kin, (row) => row.algorithm);
    const kind = chosen.authenticated ? `Authenticated (${chosen.shape})` : "Unauthenticated";
    const cut = best.length > MOST_BARS ? `; the first ${MOST_BARS} of ${best.length}` : "";
    const name = (row) => `${row.algorithm}${row.unfit ? " (unfit)" : ""} ${row.provider}`;
    const caption = `${kind}, ${chosen.op}, ${size}${cut}`;
    yield chart("The best of each cipher and mode", caption, bars(best.slice(0, MOST_BARS), name));
  }

  const everywhere = like(RUNS.flatMap(ranked), chosen, "job", "op", "size");
  if (!several(everywhere, "run")) return;
  for (const scale of unique(everywhere.map((row) => row.run.scale))) {
    const alike = everywhere.filter((row) => row.run.scale === scale);
    const plot = bars(alike, implementation, (row) => row.run.label);
    const caption = `${setting}. Each kind of clock has its own chart`;
    yield chart(`Boards side by side: ${scale}`, caption, plot, unique(alike.map((row) => row.run)));
  }
}

// Fills a menu from the rows, and returns those that its selection leaves.
function narrow(name, rows, label, preferred) {
  const select = form.elements[name];
  const labels = unique(rows.map(label));
  const kept = labels.includes(select.value) ? select.value : label(preferred(rows));
  select.replaceChildren(...labels.map((text) => new Option(text, text)));
  select.value = kept;
  select.parentElement.hidden = labels.length < 2 && name === "run";
  return rows.filter((row) => label(row) === kept);
}

function selection() {
  const first = (rows) => rows[0];
  let rows = narrow("run", RUNS.flatMap(ranked), (row) => row.run.label, first);
  if (rows.some((row) => row.size)) rows = rows.filter((row) => row.size);
  rows = narrow("job", rows, (row) => row.job, first);
  rows = narrow("op", rows, (row) => row.op, first);
  return narrow("size", rows, (row) => sizeText(row.size), (all) => all.at(-1))[0];
}

function drawAll(width) {
  for (const [node, plot] of plots) draw(node, plot, width ?? node.clientWidth);
}

function refresh() {
  const chosen = selection();
  const overhead = like(chosen.run.rows, chosen, "job", "op", "size").filter((row) => row.overhead);
  document.getElementById("chart-note").textContent = [
    `Lower is better. ${provenance(chosen.run)}`,
    ...overhead.map((row) => `${row.provider} is left out: its figure is driver overhead only.`),
  ].join(" ");

  plots.forEach((_, node) => erase(node));
  plots.clear();
  const figures = [...chartsFor(chosen)].map(({ title, caption, plot, runs }) => {
    const node = element("div", { className: "plot", role: "img", ariaLabel: `${title}: ${caption}` });
    node.style.minHeight = `${plot.layout.height}px`;
    plots.set(node, plot);
    const save = exportButton("SVG", async () => {
      const credit = [`${caption}.`, ...runs.map(provenance)].join(" ");
      download(`${title} ${chosen.algorithm}`, "svg", await toSvg(plot, title, credit));
    });
    const text = element("div", {}, element("b", {}, title), element("small", {}, caption));
    return element("figure", { className: "panel" }, element("figcaption", {}, text, save), node);
  });
  document.getElementById("figures").replaceChildren(...figures);
  drawAll();
}

if (RUNS.some((run) => ranked(run).length)) {
  document.getElementById("charts").hidden = false;
  form.onchange = refresh;
  refresh();
  const print = matchMedia("print");
  let drawnWidth = form.clientWidth;
  addEventListener("resize", () => {
    if (print.matches || form.clientWidth === drawnWidth) return;
    drawnWidth = form.clientWidth;
    drawAll();
  });
  addEventListener("beforeprint", () => drawAll(PRINT_WIDTH));
  addEventListener("afterprint", () => drawAll());
}
