// The filter of the long tables. docs/report.md gives its grammar.

const MAX_FILTER_CHARACTERS = 300;
const NUMBER = String.raw`\d+(?:,\d{3})*(?:\.\d+)?`;
const UNIT = String.raw`(?:[km]i?b?|bytes?|b)`;
const END = String.raw`(?![^\s()|,])`;
const TOKEN = new RegExp([
  String.raw`[()|,]|[-!](?=\S)|"[^"]*"?`,
  String.raw`(?:flash|ram|stack|size) *[<>=]=? *${NUMBER}(?: *${UNIT})?${END}`,
  String.raw`(?:header|tag|nonce) +\d+${END}`,
  String.raw`${NUMBER}(?: *${UNIT}|[ -]?bits?)?${END}`,
  String.raw`[^\s()|,]+`,
].join("|"), "g");
const AMOUNT = new RegExp(`^(${NUMBER}) *(${UNIT})?$`);
const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
  "=": (a, b) => a === b, "==": (a, b) => a === b,
};

function bytesIn(text) {
  const [, digits, unit = ""] = text.match(AMOUNT);
  return Number(digits.replaceAll(",", "")) * ({ k: 1 << 10, m: 1 << 20 }[unit[0]] ?? 1);
}

// Punctuation does not count, so AES-128-GCM finds aes-128/gcm. Whole words are tried first, so
// that des is not 3des or desktop. A part of a word will do if the table has no such whole word.
function wordTest(word, texts) {
  const letters = word.match(/[\p{L}\p{N}]/gu);
  if (!letters) return () => true;
  const part = letters.join(String.raw`[^\p{L}\p{N}\n]*`);
  const whole = new RegExp(String.raw`(?<![\p{L}\p{N}])${part}(?![\p{L}\p{N}])`, "u");
  const pattern = [...texts.values()].some((text) => whole.test(text)) ? whole : new RegExp(part, "u");
  return (record) => pattern.test(texts.get(record));
}

function termTest(term, texts) {
  const hasSize = (record, bytes) => (record.sizes ?? [record.size]).includes(bytes);
  const limit = term.match(/^(flash|ram|stack|size) *([<>=]=?) *(.*)$/);
  if (limit && AMOUNT.test(limit[3])) {
    return (record) => COMPARISONS[limit[2]](record[limit[1]], bytesIn(limit[3]));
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

// Returns a test of one record. `texts` maps each record to its words, in small letters.
// What is half typed is passed over: an open bracket, or a last "or".
function matcher(query, texts) {
  const typed = query.slice(0, MAX_FILTER_CHARACTERS).toLowerCase()
    .replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\u201c\u201d]/g, '"');
  const tokens = typed.match(TOKEN) ?? [];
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
