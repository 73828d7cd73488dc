// One segment's row: its number, source, state and target.

import { badge, el, fill, inLanguage } from "../dom.js";
import { foundMarks, tagged, termMarks } from "../tags.js";

const STATES = { waiting: ["…", "Waiting for its draft"], draft: ["○", "Draft"], kept: ["●", "As the file has it"], locked: ["⊘", "Locked in the file"], edited: ["✎", "Edited"], confirmed: ["✓", "Confirmed"], conflict: ["⇄", "Changed in another window"] };
const ORIGINS = {
  model: ["MT", "Draft by the model"],
  cache: ["MT", "Draft by the model"],
  memory: ["100%", "Exact match from the memory"],
  adapted: ["≈", "A match, adapted to other numbers or tags"],
  repetition: ["Rep", "Repetition of a segment that you confirmed"],
  file: ["File", "The file’s own translation"],
};

export const percent = (share) => `${Math.round(share * 100)}%`;

export function originOf({ translation: { origin }, match }) {
  const [short, long] = ORIGINS[origin.kind] ?? [];
  const isFuzzy = match > 0 && match < 100;
  return { short: isFuzzy ? `${short} ${match}%` : short, long: isFuzzy ? `${long}; the closest unit matches by ${match}%` : long, kind: origin.kind };
}

export function emptyRow(number, { source_language, target_language }) {
  const cell = (element) => Object.assign(element, { role: "cell" });
  const cells = [el("div.number", number), inLanguage("div.source.segment", source_language), el("div.marks"), inLanguage("div.target.segment", target_language)];
  return el("div.line", { role: "row", "data-number": number }, cells.map(cell));
}

/** `wanted` is the search's pattern. The editor's cell is left alone. */
export function paint(row, session, wanted) {
  const number = Number(row.dataset.number);
  const segment = session.segments.get(number);
  const { source, terms, findings, risk } = segment.translation;
  const [, sourceCell, marks, targetCell] = row.children;
  const [state, target, origin] = [session.state(number), session.target(number), originOf(segment)];
  const demanded = terms.filter((term) => term.status !== "hint");
  const text = (own, side, known) => tagged(own, [...(wanted ? foundMarks(own, wanted) : []), ...termMarks(known, side)]);
  const severity = findings.some((one) => one.severity === "error") ? "error" : "warning";
  row.dataset.state = state;
  // Only when it differs, or a selection in it would be lost.
  const look = JSON.stringify(demanded.map((term) => [term.source_spans, term.target, term.outcome]));
  if (sourceCell.look !== look) fill(sourceCell, text(source, "source_spans", demanded)).look = look;
  fill(
    marks,
    el("span.state", { title: STATES[state][1], role: "img", "aria-label": STATES[state][1] }, STATES[state][0]),
    origin.short && el(`span.badge.origin.${origin.kind}`, { title: origin.long }, origin.short),
    findings.length > 0 && Object.assign(badge(severity, `! ${findings.length}`), { title: findings.map((one) => one.message).join("\n") }),
    risk !== null && el(`span.risk${risk >= 0.5 ? ".warning" : ".soft"}`, { title: "The risk that the meaning is wrong" }, `risk ${percent(risk)}`),
  );
  if (!targetCell.querySelector(".editor")) fill(targetCell, text(target, "target_spans", session.unsaved.has(number) ? [] : demanded));
}
