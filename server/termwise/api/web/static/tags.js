// A segment's text, with each tag as one piece that the text's direction cannot turn around.

import { el } from "./dom.js";

const TAG = /(<\/?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>/]+))*\s*\/?>)/;

export const tagsOf = (text) => text.split(TAG).filter((_, n) => n % 2);
export const withoutTags = (text) => text.split(TAG).filter((_, n) => n % 2 === 0).join("");

/** Its text is always the tag itself, so that copying and reading need no translation. */
export function chip(tag) {
  const number = tag.match(/^<\/?[gx](\d+)\/?>$/)?.[1];
  const kind = tag[1] === "/" ? "closing" : tag.endsWith("/>") ? "lone" : "opening";
  const look = number ? { "data-number": number } : { dir: "ltr" };
  return el(`span.tag.${kind}`, { contenteditable: "false", title: tag, ...look }, el("span", tag));
}

/** `marks` are [start, end, makeElement], in code points as the server counts them. */
export function tagged(text, marks = []) {
  const pieces = (signs) => signs.join("").split(TAG).map((piece, n) => (n % 2 ? chip(piece) : piece));
  const signs = [...text];
  const parts = [];
  let done = 0;
  for (const [start, end, make] of marks.toSorted((a, b) => a[0] - b[0])) {
    if (start < done) continue;
    parts.push(pieces(signs.slice(done, start)), make(pieces(signs.slice(start, end))));
    done = end;
  }
  return [parts, pieces(signs.slice(done))];
}

export const definition = (term) => (term.pairs.find((pair) => pair.target === term.target) ?? term.pairs[0])?.definition ?? "";

export function termMarks(terms, side) {
  const make = (term) => (content) => {
    const title = [`${term.target} (${term.outcome})`, definition(term)].join("\n").trim();
    return el(`mark.${term.outcome}.${term.status === "hint" ? "hint" : "demanded"}`, { title }, content);
  };
  return terms.flatMap((term) => term[side].map((span) => [...span, make(term)]));
}

export const pattern = (text, matchCase) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), matchCase ? "gu" : "giu");

/** The places of a search's pattern, outside the tags. */
export function foundMarks(text, wanted) {
  let offset = 0;
  return text.split(TAG).flatMap((piece, n) => {
    const start = offset;
    offset += [...piece].length;
    const at = (index) => start + [...piece.slice(0, index)].length;
    const found = n % 2 ? [] : [...piece.matchAll(wanted)];
    return found.map((one) => [at(one.index), at(one.index + one[0].length), (content) => el("mark.found", content)]);
  });
}

/** The source's tags that the target lacks, in their order. */
export function missingTags(source, target) {
  const present = tagsOf(target);
  return tagsOf(source).filter((tag) => !present.includes(tag) || !present.splice(present.indexOf(tag), 1));
}
