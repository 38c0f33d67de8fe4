// Tables that sort, filter and export. Only one page of rows is in the document at a time.

const PAGE_ROWS = 25;
const PRINTED_ROWS = 1000;
const PRINTED_COLUMNS = 11; // More than these do not fit across a sheet in legible type.
const CLIPPED_ROWS = 6; // As .clipped in page.css.

function markdownButton(content) {
  const escape = (text) => text.replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>|~&$]/g, "\\$&");
  const line = (cells) => `| ${cells.map(escape).join(" | ")} |`;
  return smallButton("Markdown", "Save as Markdown", () => {
    const { title, file = title, headings, numeric = [], rows, notes } = content();
    const rule = headings.map((_, index) => (numeric[index] ? "--:" : "---"));
    const table = [headings, rule, ...rows].map(line).join("\n");
    const text = [`### ${escape(title)}`, table, ...notes.filter(Boolean).map(escape)].join("\n\n");
    download(file, "md", "text/markdown", `${text}\n`);
  });
}

// A table that is in the HTML already gains an export, and folds if it is long.
function enhanceAnswer(answer, label = answer.closest("[data-run]")?.dataset.run) {
  const heading = answer.querySelector("h3");
  const table = answer.querySelector("table");
  const labels = label ? [label] : [...RUNS.keys()];
  const subject = label ?? answer.closest("article")?.querySelector("h2")?.textContent ??
    labels.join(", ");
  const title = `${subject}: ${heading.textContent}`;
  const parts = (cell) =>
    [...cell.childNodes].map((node) => node.textContent.trim().replace(/\.$/, ""));
  const cells = (row) => [...row.cells].map((cell) => parts(cell).filter(Boolean).join(", "));
  heading.append(markdownButton(() => {
    const [headings, ...rows] = [...table.rows].map(cells);
    const said = [...answer.querySelectorAll(":scope > p")].map((one) => one.textContent);
    return {
      title,
      headings,
      rows,
      notes: [...said, ...provenance(labels.map((run) => ({ run })))],
    };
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
  const leagues = unique(
    known.toSorted((a, b) => Boolean(a.overhead) - Boolean(b.overhead))
      .map((record) => league(record, column)),
  );
  known.sort((a, b) => direction * order(value(a), value(b)));
  return [
    ...leagues.flatMap((name) => known.filter((record) => league(record, column) === name)),
    ...records.filter((record) => value(record) === undefined),
  ];
}

function dataTable(id, allColumns, followsNeeds = false) {
  const section = document.getElementById(id);
  const records = DATA[id];
  if (!records.length) return;
  const filled = allColumns.filter((column) => records.some((record) => column.field in record));
  const searched = [
    "title",
    ...filled.filter((c) => !c.numeric && !c.unsearched).map((c) => c.field),
  ];
  const texts = new Map(
    records.map((record) => [
      record,
      [...searched.map((field) => record[field] ?? ""), RUNS.get(record.run).words[record.words]]
        .join("\n").toLowerCase(),
    ]),
  );
  const asked = () => (followsNeeds ? needs() : {});
  const [sortName, extraName] = [`${id}.sort`, `${id}.columns`];
  let columns, shown, sortedBy;
  let first = 0;

  function change(settings) {
    view.set(id, settings);
    holding(filter, refresh);
  }

  const [head, body, count] = [element("tr"), element("tbody"), element("output")];
  const table = element("table", { className: "panel data" }, element("thead", {}, head), body);
  const pager = (label, step) =>
    element("button", { type: "button", onclick: () => show(first + step) }, label);
  const [previous, next] = [pager("Previous", -PAGE_ROWS), pager("Next", PAGE_ROWS)];
  const filter = element("input", {
    type: "search",
    ariaLabel: "Filter",
    maxLength: MAX_FILTER_CHARACTERS,
    spellcheck: false,
    autocapitalize: "none",
    placeholder: "Filter: AES-GCM 16-byte -gpl",
    oninput: () => change({ [id]: filter.value }),
  });
  const order = element("select", {
    ariaLabel: "Sort",
    onchange: () => change({ [sortName]: order.value }),
  });
  const extra = element("input", {
    type: "checkbox",
    onchange: () => change({ [extraName]: extra.checked && "all" }),
  });

  function selection() {
    const limits = inWords(asked());
    return [limits && `Needs: ${limits}.`, filter.value && `Filter: ${filter.value}`].filter(
      Boolean,
    ).join(" ");
  }

  // A table that is too wide for the window becomes a list of cards.
  function fit() {
    section.classList.remove("narrow");
    section.classList.toggle("narrow", table.offsetWidth > section.clientWidth);
  }

  function line(record) {
    const cells = columns.map((column) => {
      const cell = element(
        "td",
        { className: column.numeric ? "number" : column.field },
        cellText(column, record),
      );
      cell.dataset.label = column.heading;
      cell.classList.toggle("leaks", column.field === "timing" && record.timing === "leaks");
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
    count.dataset.filter = selection() && `. ${selection()}`;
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
    head.replaceChildren(...columns.map((column) => heading(column, sort)));
    order.replaceChildren(
      new Option("Not sorted", ""),
      ...columns.flatMap((column) => [
        new Option(`${column.heading}, rising`, column.field),
        new Option(`${column.heading}, falling`, `-${column.field}`),
      ]),
    );
    order.value = sortedBy ? sort : "";
    const { job, size, ...limits } = asked();
    const suited = records.filter((record) =>
      (!job || record.kind === job) && (!size || record.size === size) && admits(limits, record)
    );
    shown = sorted(
      suited.filter(matcher(filter.value, texts)),
      sortedBy,
      sort.startsWith("-") ? -1 : 1,
    );
    show(0);
    fit();
  }

  const markdown = markdownButton(() => ({
    title: `${unique(shown.map((record) => record.run)).join(", ")}: ${
      section.querySelector("h2").textContent
    }`,
    file: `${unique(shown.map((record) => record.run)).join(" ")} ${id} ${
      inWords(asked())
    } ${filter.value}`,
    headings: columns.map((column) => column.heading),
    numeric: columns.map((column) => column.numeric),
    rows: shown.map((record) => columns.map((column) => cellText(column, record))),
    notes: [
      selection(),
      `${figure(shown.length)} of ${figure(records.length)} rows.`,
      ...provenance(shown),
    ],
  }));
  const more = element(
    "label",
    { hidden: !filled.some((column) => column.extra) },
    extra,
    " All columns",
  );
  section.append(
    ...(followsNeeds ? [needsForm(id)] : []),
    element(
      "div",
      { className: "tools" },
      filter,
      order,
      more,
      count,
      element("span", {}, previous, " ", next),
      element("span", {}, linkButton(id), " ", markdown),
    ),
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
    section.classList.toggle("print-cards", columns.length > PRINTED_COLUMNS);
    addEventListener("afterprint", () => show(from), { once: true });
  });
}
