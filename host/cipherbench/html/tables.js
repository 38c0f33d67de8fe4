// Tables that sort, filter and export. Only one page of rows is in the document at a time.

const PAGE_ROWS = 25;
const CLIPPED_ROWS = 6; // As .clipped in page.css.

function markdownButton(title, content) {
  const escape = (text) => text.replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>|~&$]/g, "\\$&");
  const line = (cells) => `| ${cells.map(escape).join(" | ")} |`;
  return exportButton("Markdown", () => {
    const { headings, numeric = [], rows, notes } = content();
    const rule = headings.map((_, index) => (numeric[index] ? "--:" : "---"));
    const table = [headings, rule, ...rows].map(line).join("\n");
    const text = [table, ...notes.filter(Boolean).map(escape)].join("\n\n") + "\n";
    download(title, "md", URL.createObjectURL(new Blob([text], { type: "text/markdown" })));
  });
}

function provenance(run) {
  return `${run.label}: ${run.clock}. ${run.caveat}`;
}

function enhanceAnswer(answer, run) {
  const heading = answer.querySelector("h3");
  const table = answer.querySelector("table");
  const parts = (cell) => [...cell.childNodes].map((node) => node.textContent.trim());
  const cells = (row) => [...row.cells].map((cell) => parts(cell).filter(Boolean).join(", "));
  heading.append(markdownButton(heading.textContent, () => {
    const [headings, ...rows] = [...table.rows].map(cells);
    return { headings, rows, notes: [provenance(run)] };
  }));
  const count = table.tBodies[0].rows.length;
  if (count > CLIPPED_ROWS + 2) {
    const toggle = element("button", { type: "button" });
    toggle.onclick = () => {
      toggle.textContent = table.classList.toggle("clipped") ? `Show all ${count}` : "Show fewer";
    };
    toggle.onclick();
    answer.append(toggle);
  }
}

// A column has a heading, a value to sort by, and a way to write the value.
function words(heading, value) {
  return { heading, value: (record) => value(record) || null, write: String };
}

function number(heading, field, write = figure, extra = false) {
  return { heading, value: (record) => record[field] ?? null, write, numeric: true, extra };
}

function cost(heading, field, write = figure, extra = false) {
  return { ...number(heading, field, write, extra), isCost: true };
}

function cellText(column, record) {
  const value = column.value(record);
  return value === null ? "" : column.write(value, record);
}

// Sorting by a cost keeps apart what must not be ranked together.
function league(record) {
  return `${record.overhead ? 1 : 0} ${record.run.scale} ${record.shape}`;
}

function sorted(records, column, direction) {
  const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  return records
    .map((record) => [record, column.value(record), column.isCost ? league(record) : ""])
    .sort(([, a, leagueA], [, b, leagueB]) =>
      (a === null) - (b === null) || order(leagueA, leagueB) || direction * order(a, b))
    .map(([record]) => record);
}

// Every word must occur. A size such as "16 B" counts as one word, and a minus excludes a word.
function matcher(query) {
  const terms = query.toLowerCase().match(/\b[\d,]+ ?(?:b|kib|mib)\b|\S+/g) ?? [];
  const tests = terms.map((term) => {
    const size = term.match(/^([\d,]+) ?(b|kib|mib)$/);
    if (size) return (text) => text.includes(`|${size[1]} ${size[2]}|`);
    if (/^-[a-z]{2}/.test(term)) return (text) => !text.includes(term.slice(1));
    return (text) => text.includes(term);
  });
  return (text) => tests.every((test) => test(text));
}

function dataTable(id, allColumns) {
  const section = document.getElementById(id);
  let records = RUNS.flatMap((run) => run[id]);
  if (!records.length) return;
  const columns = allColumns.filter((column) => records.some((r) => column.value(r) !== null));
  const searched = columns.filter((column) => !column.numeric || column.heading === "Size");
  const haystacks = new Map(records.map((record) =>
    [record, `|${searched.map((column) => cellText(column, record)).join("|")}|`.toLowerCase()]));
  const classes = (column) => `${column.numeric ? "number" : ""} ${column.extra ? "extra" : ""}`;
  let shown = records;
  let first = 0;

  const body = element("tbody");
  const count = element("output");
  const pager = (label, step) =>
    element("button", { type: "button", onclick: () => show(first + step) }, label);
  const [previous, next] = [pager("Previous", -PAGE_ROWS), pager("Next", PAGE_ROWS)];
  const filter = element("input", {
    type: "search",
    ariaLabel: "Filter",
    placeholder: "Filter, such as: aes-128 gcm -decrypt",
    oninput: refilter,
  });

  function show(from, rows = PAGE_ROWS) {
    first = from;
    const page = shown.slice(first, first + rows);
    body.replaceChildren(...page.map((record) =>
      element("tr", { className: (record.status ?? "ok") === "ok" ? "" : "bad" },
        ...columns.map((c) => element("td", { className: classes(c) }, cellText(c, record))))));
    count.value = page.length
      ? `${figure(first + 1)} to ${figure(first + page.length)} of ${figure(shown.length)}`
      : "Nothing matches";
    previous.disabled = first === 0;
    next.disabled = first + rows >= shown.length;
  }

  function refilter() {
    const matches = matcher(filter.value);
    shown = records.filter((record) => matches(haystacks.get(record)));
    show(0);
  }

  const headings = columns.map((column) => {
    const button = element("button", { type: "button" }, column.heading);
    const heading = element("th", { className: classes(column) }, button);
    button.onclick = () => {
      const rising = heading.ariaSort !== "ascending";
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = rising ? "ascending" : "descending";
      records = sorted(records, column, rising ? 1 : -1);
      refilter();
    };
    return heading;
  });
  const markdown = markdownButton(section.querySelector("h2").textContent, () => ({
    headings: columns.map((column) => column.heading),
    numeric: columns.map((column) => column.numeric),
    rows: shown.map((record) => columns.map((column) => cellText(column, record))),
    notes: unique(shown.map((record) => record.run)).map(provenance),
  }));
  section.append(
    element("div", { className: "tools" }, filter, count, previous, next, markdown),
    element("div", { className: "scroll panel" },
      element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body)),
    ...unique(records.map((record) => record.run))
      .map((run) => element("p", { className: "quiet" }, provenance(run))),
  );
  section.hidden = false;
  addEventListener("beforeprint", () => show(first, 8 * PAGE_ROWS));
  addEventListener("afterprint", () => show(first));
  show(0);
}

function remarks(record) {
  return [
    record.overhead ? "driver overhead only" : record.engine && "engine",
    record.unfit && "unfit",
    record.detail,
  ].filter(Boolean).join("; ");
}

{
  const percent = (digits) => (value) => `${(100 * value).toFixed(digits)}%`;
  const probability = (p) => (p < 1e-4 ? "<0.0001" : p.toFixed(4));
  const run = words("Run", (record) => RUNS.length > 1 && record.run.label);
  const lengths = words("Header/tag/nonce", (record) => record.shape.match(/\d+/g)?.join("/"));
  const id = [run, words("Case", (record) => record.case)];
  const size = number("Size", "size", (bytes) => (bytes ? sizeText(bytes) : ""));
  const unit = words("Unit", (record) => record.run.unit);

  document.querySelectorAll(".run").forEach((article, index) => {
    for (const answer of article.querySelectorAll(".answer")) enhanceAnswer(answer, RUNS[index]);
  });
  dataTable("rows", [
    ...id, size, cost("Per byte", "perByte"), cost("Median", "median"), unit,
    cost("MB/s", "megabytes"), lengths, words("Status", (row) => row.status), words("Notes", remarks),
    number("Flash", "flash"), number("RAM", "ram"), number("Stack", "stack"),
    cost("Interval", "low", (low, row) => unique([low, row.high].map(figure)).join(" to ")),
    number("Confidence", "level", percent(0), true), cost("Mean", "mean", figure, true),
    cost("SD", "stdev", figure, true), cost("Minimum", "min", figure, true),
    number("Samples", "samples", figure, true), cost("Instructions", "instructions", figure, true),
  ]);
  dataTable("fits", [
    ...id, cost("Fixed", "fixed"), cost("Per byte", "perByte"), unit, lengths,
    number("R²", "rSquared", (value) => value.toFixed(5)),
    number("Worst miss", "worstError", percent(2)), number("Sizes", "sizes"),
    words("Notes", remarks),
  ]);
  dataTable("tests", [
    ...id, size, lengths, words("Faster than", (test) => test.rival),
    number("Ratio", "ratio", (ratio) => `${ratio.toFixed(2)}×`),
    number("Kruskal-Wallis p", "kruskal", probability),
    number("Mann-Whitney p", "mannWhitney", probability), number("Cohen's d", "d"),
    words("Verdict", (test) => (test.differs ? "differs" : "not shown")),
  ]);
}
