// The three kinds of chart, as plotly figures. Nothing else in the page knows plotly.

// Colours that can be told apart on both a white and a near-black ground.
const COLOURS = [
  "#3b7ddd", "#e8862d", "#2aa876", "#d9506b", "#9268d6",
  "#22a7bf", "#b39a1e", "#d66cc0", "#a3734f", "#7f8b9c",
];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
const [SOFTWARE, ENGINE, MUTED] = [COLOURS[0], COLOURS[2], "#9aa5b5"];
const FONT = { family: "Inter, Helvetica, Arial, sans-serif", size: 12, color: "#1a2230" };
const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom" };
const EXPORT_WIDTH = 640;

// plotly reads some HTML in its labels.
function inert(text) {
  return text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
}

function wrapped(text, columns) {
  const lines = text.match(new RegExp(`\\S.{0,${columns - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map(inert).join("<br>");
}

function axis(title, more = {}) {
  return {
    title: { text: inert(title), standoff: 8, font: { size: 11 } },
    automargin: true, fixedrange: true, gridcolor: "#e1e5eb", zerolinecolor: "#e1e5eb",
    exponentformat: "SI", ...more,
  };
}

// Key setup has no bytes, so its cost stands whole.
function height(row, cost = row.median) {
  return cost / (row.size || 1);
}

function whiskers(rows) {
  return {
    type: "data", thickness: 1, width: 3, visible: rows.some((row) => row.high > row.low),
    array: rows.map((row) => height(row, row.high - row.median)),
    arrayminus: rows.map((row) => height(row, row.median - row.low)),
  };
}

function hover(rows, more = () => "") {
  const text = (row) => [
    row.case + (row.size ? ` at ${sizeText(row.size)}` : ""),
    `${figure(height(row))} ${row.run.clock}${row.size ? " per byte" : ""}${more(row)}`,
  ].map(inert).join("<br>");
  return { hoverinfo: "text", hovertext: rows.map(text) };
}

// One bar for each row, fastest first. Rows with the same `name` stand together, by `group`.
function bars(rows, name, group = null) {
  const groups = group ? unique(rows.map(group)) : [""];
  const rising = rows.toSorted((a, b) =>
    (group ? groups.indexOf(group(a)) - groups.indexOf(group(b)) : 0) || height(a) - height(b));
  const names = unique(rising.map(name));
  const labels = names.map((text) => wrapped(text, 22));
  const longest = Math.max(...rows.map((row) => height(row, row.high)));
  const data = groups.flatMap((groupName, index) => {
    const own = rising.filter((row) => !group || group(row) === groupName);
    const place = {
      orientation: "h", offsetgroup: String(index), legendgroup: String(index),
      y: own.map((row) => names.indexOf(name(row))),
    };
    const colour = (row) => (group ? COLOURS[index % COLOURS.length] : row.engine ? ENGINE : SOFTWARE);
    const bar = {
      type: "bar", name: inert(groupName), x: own.map((row) => height(row)), ...place,
      marker: { color: own.map(colour) }, error_x: { ...whiskers(own), color: MUTED }, ...hover(own),
    };
    // A bar's own label would lie across its error bar.
    const label = {
      type: "scatter", mode: "text", x: own.map((row) => height(row, row.high)), ...place,
      text: own.map((row) => ` ${figure(height(row))}`), textposition: "middle right",
      textfont: { size: 11 }, cliponaxis: false, showlegend: false, hoverinfo: "skip",
    };
    return [bar, label];
  });
  const lines = Math.max(...labels.map((label) => label.split("<br>").length));
  const rowHeight = Math.max(group ? 14 * groups.length + 12 : 28, 16 * lines + 8);
  const { run, size } = rows[0];
  return {
    data,
    layout: {
      height: 56 + (group ? 28 : 0) + rowHeight * names.length, showlegend: Boolean(group),
      bargap: 0.25, scattermode: "group", scattergap: 0.25,
      xaxis: axis(run.clock + (size ? " per byte" : ""), { range: [0, 1.2 * longest || 1] }),
      yaxis: axis("", {
        range: [names.length - 0.5, -0.5], showgrid: false, zeroline: false, ticklabelstandoff: 6,
        tickvals: names.map((_, index) => index), ticktext: labels,
      }),
    },
  };
}

function logAxis(title, values) {
  const decades = Math.log10(Math.max(...values) / Math.min(...values.filter(Boolean)));
  const oneTwoFive = decades > 0.8 && decades < 3.5;
  const tickvals = [...Array(16).keys()].flatMap((n) => [1, 2, 5].map((m) => m * 10 ** (n - 3)));
  return axis(title, { type: "log", minorloglabels: "complete", ...(oneTwoFive && { tickvals }) });
}

// Cost against size, one line for each implementation.
function curves(rows) {
  const sizes = unique(rows.map((row) => row.size)).sort((a, b) => a - b);
  const ticks = sizes.filter((_, index) => index % Math.ceil(sizes.length / 7) === 0);
  const data = unique(rows.map((row) => row.provider)).sort().map((provider, index) => {
    const own = rows.filter((row) => row.provider === provider);
    return {
      type: "scatter", mode: "lines+markers", name: provider,
      x: own.map((row) => row.size), y: own.map((row) => height(row)),
      line: { color: COLOURS[index % COLOURS.length], dash: own[0].engine ? "dash" : "solid" },
      marker: { symbol: SYMBOLS[index % SYMBOLS.length], size: 7 },
      error_y: whiskers(own), ...hover(own),
    };
  });
  return {
    data,
    layout: {
      height: 320 + 6 * data.length, showlegend: true,
      xaxis: axis("message size", { type: "log", tickvals: ticks, ticktext: ticks.map(sizeText) }),
      yaxis: logAxis(`${rows[0].run.clock} per byte`, rows.map((row) => height(row))),
    },
  };
}

// Cost against "flash" or "ram". A staircase joins the points that nothing beats on both.
function tradeOff(rows, field, title) {
  const widest = Math.max(...rows.map((row) => row[field])) || 1;
  const logs = rows.map((row) => Math.log(height(row) || 1));
  const span = Math.max(...logs) - Math.min(...logs) || 1;
  // Each label takes the first place where it covers no earlier one.
  const taken = rows.map((row, index) => ({ x: row[field] / widest, y: logs[index] / span, half: 0 }));
  const places = new Map(rows.map((row, index) => {
    const half = 0.011 * row.provider.length;
    const { x, y } = taken[index];
    const spots = [
      { name: "top center", x, y: y + 0.06, half }, { name: "bottom center", x, y: y - 0.06, half },
      { name: "middle right", x: x + half + 0.02, y, half }, { name: "middle left", x: x - half - 0.02, y, half },
    ];
    const clashes = (spot) => taken.filter((other) =>
      Math.abs(other.x - spot.x) < other.half + half && Math.abs(other.y - spot.y) < 0.055).length;
    const best = spots.toSorted((a, b) => clashes(a) - clashes(b))[0];
    taken.push(best);
    return [row, best.name];
  }));
  const trace = (name, unbeaten, style) => {
    const own = rows.filter((row) => Boolean(row[`${field}Unbeaten`]) === unbeaten)
      .sort((a, b) => a[field] - b[field]);
    return {
      type: "scatter", name, x: own.map((row) => row[field]), y: own.map((row) => height(row)),
      text: own.map((row) => row.provider), textposition: own.map((row) => places.get(row)),
      textfont: { size: 11 }, cliponaxis: false,
      ...hover(own, (row) => `, ${figure(row[field])} B`), ...style,
    };
  };
  return {
    data: [
      trace("nothing beats it on both", true, {
        mode: "lines+markers+text", marker: { size: 11, symbol: "diamond" },
        line: { color: SOFTWARE, shape: "hv", width: 1, dash: "dot" },
      }),
      trace("beaten", false, { mode: "markers+text", marker: { size: 8, color: MUTED } }),
    ],
    layout: {
      height: 340, showlegend: true,
      xaxis: axis(title, { range: [0, 1.2 * widest] }),
      yaxis: logAxis(`${rows[0].run.clock} per byte`, rows.map((row) => height(row))),
    },
  };
}

function styled({ data, layout }, more) {
  const common = {
    font: FONT, legend: LEGEND, margin: { l: 8, r: 12, t: 8, b: 40 }, dragmode: false,
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
  };
  return structuredClone({ data, layout: { ...common, ...layout, ...more } });
}

function draw(node, plot, width) {
  return Plotly.react(node, { ...styled(plot, { width }), config: { displayModeBar: false } });
}

function erase(node) {
  Plotly.purge(node);
}

// Returns a data URL. The title and caption go with the chart, so that it can stand alone.
function toSvg(plot, title, caption) {
  const small = wrapped(caption, 110);
  const legendHeight = 20 * Math.ceil(plot.data.length / 4) + 8;
  const top = 50 + 14 * small.split("<br>").length + (plot.layout.showlegend ? legendHeight : 0);
  const figureToSave = styled(plot, {
    paper_bgcolor: "#fff", margin: { l: 8, r: 12, t: top, b: 40 },
    title: {
      text: inert(title), x: 0.015, y: 1, yanchor: "top", pad: { t: 14 }, font: { size: 15 },
      subtitle: { text: small, font: { size: 10 } },
    },
  });
  const size = { width: EXPORT_WIDTH, height: plot.layout.height + top };
  return Plotly.toImage(figureToSave, { format: "svg", ...size });
}
