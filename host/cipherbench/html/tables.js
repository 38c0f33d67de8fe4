// Tables that sort, filter and export. Only one page of rows is in the document at a time.

const PAGE_ROWS = 25;
const PRINTED_ROWS = 1000;
const CLIPPED_ROWS = 6; // As .clipped in page.css.

function markdownButton(content) {
  const escape = (text) => text.replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>|~&$]/g, "\\$&");
  const line = (cells) => `| ${cells.map(escape).join(" | ")} |`;
  return smallButton("Markdown", "Save as Markdown", () => {
    const { title, headings, numeric = [], rows, notes } = content();
    const rule = headings.map((_, index) => (numeric[index] ? "--:" : "---"));
    const table = [headings, rule, ...rows].map(line).join("\n");
    download(title, "md", "text/markdown", [table, ...notes.map(escape)].join("\n\n") + "\n");
  });
}

// A table that is in the HTML already gains an export, and folds if it is long.
function enhanceAnswer(answer) {
  const heading = answer.querySelector("h3");
  const table = answer.querySelector("table");
  const label = answer.closest("[data-run]")?.dataset.run;
  const labels = label ? [label] : [...RUNS.keys()];
  const title = `${labels.join(" ")} ${heading.textContent}`;
  const parts = (cell) => [...cell.childNodes].map((node) => node.textContent.trim());
  const cells = (row) => [...row.cells].map((cell) => parts(cell).filter(Boolean).join(", "));
  heading.append(markdownButton(() => {
    const [headings, ...rows] = [...table.rows].map(cells);
    return { title, headings, rows, notes: provenance(labels.map((run) => ({ run }))) };
  }));
  const count = table.tBodies[0].rows.length;
  if (count > CLIPPED_ROWS + 2 && !answer.classList.contains("whole")) {
    const toggle = element("button", { type: "button" });
    toggle.onclick = () => {
      toggle.textContent = table.classList.toggle("clipped") ? `Show all ${count}` : "Show fewer";
    };
    toggle.onclick();
    answer.append(toggle);
  }
}

// A column shows one field of the records. `absent` is what stands for a missing value.
function words(heading, field, more = {}) {
  return { heading, field, write: String, absent: () => "", ...more };
}

function number(heading, field, more = {}) {
  return words(heading, field, { write: figure, numeric: true, ...more });
}

function cost(heading, field, more = {}) {
  return number(heading, field, { isCost: true, ...more });
}

function cellText(column, record) {
  const value = record[column.field];
  return value === undefined ? column.absent(record) : column.write(value, record);
}

// Costs on unlike clocks have no common order. Each such group stands under a heading of its own.
function league(record, column) {
  if (!column?.isCost) return "";
  if (record[column.field] === undefined) return "Without this figure";
  return record.overhead ? "Driver overhead only, which is not ranked" : `In ${record.scale}`;
}

const NATURAL = new Intl.Collator("en", { numeric: true });

function sorted(records, column, direction) {
  if (!column) return records;
  const order = column.numeric ? (a, b) => a - b : NATURAL.compare;
  const value = (record) => record[column.field];
  const known = records.filter((record) => value(record) !== undefined);
  const leagues = unique(known.toSorted((a, b) => Boolean(a.overhead) - Boolean(b.overhead))
    .map((record) => league(record, column)));
  known.sort((a, b) => direction * order(value(a), value(b)));
  return [
    ...leagues.flatMap((name) => known.filter((record) => league(record, column) === name)),
    ...records.filter((record) => value(record) === undefined),
  ];
}

function dataTable(id, allColumns) {
  const section = document.getElementById(id);
  const records = DATA[id];
  if (!records.length) return;
  const filled = allColumns.filter((column) => records.some((record) => column.field in record));
  const searched = ["title", ...filled.filter((c) => !c.numeric && !c.unsearched).map((c) => c.field)];
  const texts = new Map(records.map((record) =>
    [record, searched.map((field) => record[field] ?? "").join("\n").toLowerCase()]));
  const [sortName, extraName] = [`${id}.sort`, `${id}.columns`];
  let columns, shown, sortedBy;
  let first = 0;

  function change(settings) {
    view.set(id, settings);
    refresh();
  }

  const [head, body, count] = [element("tr"), element("tbody"), element("output")];
  const table = element("table", { className: "panel data" }, element("thead", {}, head), body);
  const pager = (label, step) =>
    element("button", { type: "button", onclick: () => show(first + step) }, label);
  const [previous, next] = [pager("Previous", -PAGE_ROWS), pager("Next", PAGE_ROWS)];
  const filter = element("input", {
    type: "search", ariaLabel: "Filter", maxLength: MAX_FILTER_CHARACTERS, spellcheck: false,
    autocapitalize: "none", placeholder: "Filter: AES-128 gcm or ccm 1K -decrypt",
    oninput: () => change({ [id]: filter.value }),
  });
  const order = element("select", { ariaLabel: "Sort", onchange: () => change({ [sortName]: order.value }) });
  const extra = element("input", {
    type: "checkbox", onchange: () => change({ [extraName]: extra.checked && "all" }),
  });

  // A table that is too wide for the window becomes a list of cards.
  function fit() {
    section.classList.remove("narrow");
    section.classList.toggle("narrow", table.offsetWidth > section.clientWidth);
  }

  function line(record) {
    const cells = columns.map((column) => {
      const cell = element("td", { className: column.numeric ? "number" : column.field }, cellText(column, record));
      cell.dataset.label = column.heading;
      return cell;
    });
    return element("tr", { className: (record.status ?? "ok") === "ok" ? "" : "bad" }, ...cells);
  }

  function show(from, rows = PAGE_ROWS) {
    first = from;
    const page = shown.slice(first, first + rows);
    const grouped = unique(shown.map((record) => league(record, sortedBy))).length > 1;
    body.replaceChildren(...page.flatMap((record, index) => {
      const name = league(record, sortedBy);
      if (!grouped || (index && name === league(page[index - 1], sortedBy))) return [line(record)];
      const heading = element("th", { colSpan: columns.length, scope: "rowgroup" }, name);
      return [element("tr", { className: "league" }, heading), line(record)];
    }));
    count.value = page.length
      ? `${figure(first + 1)} to ${figure(first + page.length)} of ${figure(shown.length)}`
      : "Nothing matches";
    count.dataset.filter = filter.value && `, with the filter: ${filter.value}`;
    previous.disabled = first === 0;
    next.disabled = first + rows >= shown.length;
  }

  function heading(column, sort) {
    const cell = element("th", { className: column.numeric ? "number" : "", scope: "col" });
    if (column === sortedBy) cell.ariaSort = sort === column.field ? "ascending" : "descending";
    // A browser repeats a heading on each printed page, but not one that is inside a button.
    const button = element("button", { type: "button", name: column.field }, column.heading);
    button.onclick = () => {
      change({ [sortName]: sort === column.field ? `-${column.field}` : column.field });
      head.querySelector(`[name=${column.field}]`).focus();
    };
    cell.append(button, element("span", { className: "printed" }, column.heading));
    return cell;
  }

  function refresh() {
    const sort = view.get(sortName);
    if (filter.value !== view.get(id)) filter.value = view.get(id);
    extra.checked = Boolean(view.get(extraName));
    sortedBy = filled.find((column) => column.field === sort.replace(/^-/, ""));
    columns = filled.filter((column) => !column.extra || extra.checked || column === sortedBy);
    section.classList.toggle("every-column", extra.checked);
    head.replaceChildren(...columns.map((column) => heading(column, sort)));
    order.replaceChildren(new Option("Not sorted", ""), ...columns.flatMap((column) => [
      new Option(`${column.heading}, rising`, column.field),
      new Option(`${column.heading}, falling`, `-${column.field}`),
    ]));
    order.value = sortedBy ? sort : "";
    shown = sorted(records.filter(matcher(filter.value, texts)), sortedBy, sort.startsWith("-") ? -1 : 1);
    show(0);
    fit();
  }

  const markdown = markdownButton(() => ({
    title: `${unique(shown.map((record) => record.run)).join(" ")} ${id} ${filter.value}`,
    headings: columns.map((column) => column.heading),
    numeric: columns.map((column) => column.numeric),
    rows: shown.map((record) => columns.map((column) => cellText(column, record))),
    notes: provenance(shown),
  }));
  const more = element("label", { hidden: !filled.some((column) => column.extra) }, extra, " All columns");
  section.append(
    element("div", { className: "tools" }, filter, order, more, count,
      element("span", {}, previous, " ", next), element("span", {}, linkButton(id), " ", markdown)),
    table,
    ...provenance(records).map((text) => element("p", { className: "quiet" }, text)),
  );
  section.hidden = false;
  view.listeners.push(refresh);
  for (const button of [previous, next]) button.addEventListener("click", fit);
  addEventListener("resize", fit);
  addEventListener("beforeprint", () => {
    const from = first;
    show(0, PRINTED_ROWS);
    addEventListener("afterprint", () => show(from), { once: true });
  });
}

{
  const extra = true;
  const percent = (digits) => (value) => `${(100 * value).toFixed(digits)}%`;
  const probability = { write: (p) => (p < 1e-4 ? "<0.0001" : p.toFixed(4)) };
  const measured = { absent: (row) => (row.status === "ok" ? "unknown" : "") };
  const units = unique(DATA.rows.map((row) => row.unit));
  const unit = units.length === 1 ? units[0] : "cost";
  const Unit = unit === "ns" ? unit : unit[0].toUpperCase() + unit.slice(1);
  const unitColumn = units.length > 1 ? [words("Unit", "unit")] : [];
  const id = [...(RUNS.size > 1 ? [words("Run", "run")] : []), words("Case", "case")];
  const size = number("Size", "size", { write: (_, record) => record.sizeText });
  const lengths = words("Header, tag, nonce", "lengths", { unsearched: true });

  document.querySelectorAll(".answer").forEach(enhanceAnswer);
  dataTable("rows", [
    ...id, size, cost(`${Unit}/B`, "perByte"), cost(Unit, "median"), ...unitColumn,
    cost("µs", "microseconds"), cost("MB/s", "megabytes"),
    number("Flash (B)", "flash", measured), number("RAM (B)", "ram", measured), lengths,
    words("Notes", "notes"), words("Status", "status", { extra }), words("Licence", "licence", { extra }),
    number("Static RAM (B)", "static", { extra, ...measured }),
    number("Context (B)", "context", { extra, ...measured }),
    number("Stack (B)", "stack", { extra, ...measured }),
    number("Heap (B)", "heap", { extra, ...measured }),
    cost("Interval", "low", { extra, write: (low, row) => unique([low, row.high].map(figure)).join(" to ") }),
    number("Confidence", "level", { extra, write: percent(0) }), cost("Mean", "mean", { extra }),
    cost("SD", "stdev", { extra }), cost("Minimum", "min", { extra }),
    number("Samples", "samples", { extra }), number("Instructions", "instructions", { extra }),
  ]);
  dataTable("fits", [
    ...id, cost(`Fixed (${unit})`, "fixed"), cost(`${Unit}/B`, "perByte"), ...unitColumn, lengths,
    number("R²", "rSquared", { write: (value) => value.toFixed(5) }),
    number("Worst miss", "worstError", { write: percent(2) }), number("Sizes", "sizeCount"),
    words("Notes", "notes"),
  ]);
  dataTable("tests", [
    ...id, size, lengths, words("Against", "rival"),
    number("Ratio of medians", "ratio", { write: (ratio) => `${ratio.toFixed(2)}×` }),
    number("p", "p", probability), words("Verdict", "verdict"),
    number("Kruskal-Wallis p", "kruskal", { extra, ...probability }),
    number("Mann-Whitney p", "mannWhitney", { extra, ...probability }),
    number("Cohen's d", "d", { extra }),
  ]);
}
