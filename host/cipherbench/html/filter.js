// The filter of the long tables. docs/reference/report.md gives its grammar.

const MAX_FILTER_CHARACTERS = 300;
const NUMBER = String.raw`\d+(?:,\d{3})*(?:\.\d+)?`;
const UNIT = String.raw`(?:[km]i?b?|[km]?bytes?|octets?|b)`;
const END = String.raw`(?![^\s()|,])`;
const TOKEN = new RegExp(
  [
    String.raw`[()|,]|[-!](?=\S)|"[^"]*"?`,
    String.raw`(?:flash|rom|ram|stack|heap|size) *[<>=]=? *${NUMBER}(?: *${UNIT})?${END}`,
    String.raw`(?:header|tag|nonce) +\d+${END}`,
    String.raw`${NUMBER}(?:[ -]*${UNIT}|[ -]?bits?)?${END}`,
    String.raw`[^\s()|,]+`,
  ].join("|"),
  "g",
);
const AMOUNT = new RegExp(`^(${NUMBER})[ -]*(${UNIT})?$`);
const COMPARISONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
  "==": (a, b) => a === b,
};

function bytesIn(text) {
  const [, digits, unit = ""] = text.match(AMOUNT);
  return Number(digits.replaceAll(",", "")) * ({ k: 1 << 10, m: 1 << 20 }[unit[0]] ?? 1);
}

const NAMES = new Set(DATA.vocabulary.map((name) => name.replace(/[^a-z0-9]/g, "")));

// Punctuation does not count, so AES-128-GCM finds aes-128/gcm. A known name must match whole, so
// that des is never 3des or desktop. Any other word takes the first of these that finds a row: a
// whole word, the start of one, a part within one, and the singular.
function wordTest(word, texts) {
  const letters = word.match(/[\p{L}\p{N}]/gu);
  if (!letters) return () => true;
  const joined = letters.join("");
  const start = String.raw`(?<![\p{L}\p{N}])` + letters.join(String.raw`[^\p{L}\p{N}\n]*`);
  const end = String.raw`(?![\p{L}\p{N}])`;
  const singular = [joined.slice(0, -1), joined.slice(0, -2)]
    .find((stem) => NAMES.has(stem) && /^e?s$/.test(joined.slice(stem.length)));
  const patterns = (NAMES.has(joined) ? [start + end] : [start + end, start, joined])
    .map((source) => new RegExp(source, "u"));
  const all = unique(texts.values());
  const pattern = patterns.find((one) => all.some((text) => one.test(text)));
  if (!pattern) return singular && !NAMES.has(joined) ? wordTest(singular, texts) : () => false;
  return (record) => pattern.test(texts.get(record));
}

function termTest(term, texts) {
  const hasSize = (record, bytes) => (record.sizes ?? [record.size]).includes(bytes);
  const limit = term.match(/^(flash|rom|ram|stack|heap|size) *([<>=]=?) *(.*)$/);
  if (limit && AMOUNT.test(limit[3])) {
    const field = limit[1] === "rom" ? "flash" : limit[1];
    return (record) => COMPARISONS[limit[2]](record[field], bytesIn(limit[3]));
  }
  const length = term.match(/^(header|tag|nonce) *(\d+)$/);
  if (length) return (record) => record.shape.split(", ").includes(`${length[1]} ${length[2]}`);
  const bits = term.match(/^(\d+)[ -]?bits?$/);
  if (bits) return (record) => record.keyBits === Number(bits[1]);
  if (/^\d+(,\d{3})*$/.test(term)) {
    // 16,384 is one size if the table has it, and 16,256 is two as in --sizes.
    const whole = [...texts.keys()].some((record) => hasSize(record, bytesIn(term)));
    const numbers = (whole || term.includes(",0") ? [term] : term.split(",")).map(bytesIn);
    return (record) => numbers.some((one) => hasSize(record, one) || record.keyBits === one);
  }
  if (term.match(AMOUNT)?.[2]) return (record) => hasSize(record, bytesIn(term));
  const pieces = term.split("*").map((piece) => wordTest(piece, texts));
  return (record) => pieces.every((test) => test(record));
}

// Two words that are one name become one term: "triple des", "sha 256". In "aes 128 or 256" they stay two.
function withPhrases(tokens) {
  const terms = [];
  tokens.forEach((token, at) => {
    const listed = /^\d/.test(token) && ["or", "|", ","].includes(tokens[at + 1]);
    if (!listed && DATA.vocabulary.includes(`${terms.at(-1)} ${token}`)) {
      terms.push(terms.pop() + token);
    } else terms.push(token);
  });
  return terms;
}

// Returns a test of one record. `texts` maps each record to its words, in small letters.
// What is half typed is passed over: an open bracket, or a last "or".
function matcher(query, texts) {
  const typed = query.slice(0, MAX_FILTER_CHARACTERS).toLowerCase()
    .replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\u201c\u201d]/g, '"')
    .replaceAll("≤", "<=").replaceAll("≥", ">=");
  const tokens = withPhrases(typed.match(TOKEN) ?? []);
  const takes = (...words) => words.includes(tokens[0]) && tokens.shift();

  function single() {
    if (!tokens.length || tokens[0] === ")") return null;
    if (takes("-", "!", "not")) {
      const test = single();
      return test && ((record) => !test(record));
    }
    if (takes("(")) {
      const test = everyOne();
      takes(")");
      return test;
    }
    if (takes("or", "|", ",", "and")) return single();
    const term = tokens.shift();
    return /[\p{L}\p{N}]/u.test(term) ? termTest(term, texts) : null;
  }

  function anyOne() {
    const tests = [single()];
    while (takes("or", "|", ",")) tests.push(single());
    const given = tests.filter(Boolean);
    return given.length ? (record) => given.some((test) => test(record)) : null;
  }

  function everyOne() {
    const tests = [];
    while (tokens.length && tokens[0] !== ")") tests.push(anyOne());
    const given = tests.filter(Boolean);
    return given.length ? (record) => given.every((test) => test(record)) : null;
  }

  const tests = [everyOne()];
  while (takes(")")) tests.push(everyOne());
  return (record) => tests.every((test) => !test || test(record));
}
