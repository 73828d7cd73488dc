// Beside the segments: the current one's findings, tags, terms and matches.

import { call } from "../api.js";
import { badge, button, el, fill, inLanguage } from "../dom.js";
import { chip, definition, missingTags, tagged, withoutTags } from "../tags.js";
import { originOf, percent } from "./rows.js";

const LEAST_MATCH = 50;
const MOST_MATCHES = 3;

export const section = (title, ...content) => el("section", el("h2", title), content);

export class Panel {
  element = el("div.stack");
  /** What Ctrl+1, Ctrl+2 and so on do. */
  offers = [];
  #matches = [];
  #number;
  #shown;
  #timer;

  constructor(desk) {
    this.desk = desk;
  }

  show() {
    const { session, number } = this.desk;
    if (number !== this.#number) this.#lookUp(number);
    const segment = session.segments.get(number);
    if (!segment) return fill(this.element);
    const edit = session.unsaved.get(number);
    const lacking = segment.state === "locked" ? [] : missingTags(segment.translation.source, session.target(number));
    // Made anew only if it differs, or a button would lose the keyboard's focus.
    const look = JSON.stringify([segment, edit?.conflict, edit?.refusal, lacking, this.#matches]);
    if (look === this.#shown) return;
    [this.#shown, this.offers] = [look, []];
    const tags = lacking.length > 0 && section("Tags to place", el("p.row", lacking.map((tag) => button(chip(tag), () => this.desk.insert(tag), ".small")), el("kbd", "F9")));
    fill(this.element, this.#origin(segment), this.#unsaved(segment, edit), this.#findings(segment), tags, this.#terms(segment), this.#memory(segment));
  }

  #lookUp(number) {
    [this.#number, this.#matches] = [number, []];
    clearTimeout(this.#timer);
    const source = this.desk.session.segments.get(number)?.translation.source;
    this.#timer = source && setTimeout(async () => {
      const found = await call("GET", "matches", { query: { ...this.desk.context, q: source } }).catch(() => []);
      if (number !== this.#number) return;
      this.#matches = found.filter((match) => match.score >= LEAST_MATCH).slice(0, MOST_MATCHES);
      this.show();
    }, 120);
  }

  #offer(action, ...content) {
    const key = this.offers.push(action);
    return button([el("span.grow", content), key < 10 && el("kbd", `Ctrl+${key}`)], action, ".offer");
  }

  #origin(segment) {
    const { origin, risk } = segment.translation;
    const facts = [originOf(segment).long, origin.author, origin.date.slice(0, 10), risk !== null && `risk ${percent(risk)}`, segment.is_stale && "a better draft is being made"];
    return section([`Segment ${segment.number}`, segment.label && el("bdi.label", segment.label)], el("p.soft", facts.filter(Boolean).join(" · ")), origin.notices.map((notice) => el("p.soft", notice)));
  }

  #unsaved({ number, translation }, edit) {
    if (edit?.refusal) return section("Not saved", el("p.error", { role: "alert" }, edit.refusal));
    if (!edit?.conflict) return null;
    const settle = (label, keepsMine) => button(label, () => this.desk.settle(number, keepsMine));
    const theirs = inLanguage("p.segment", this.desk.context.to, tagged(translation.target));
    return section("Not saved", el("p.error", { role: "alert" }, "Another window has changed this segment to:"), theirs, el("div.row", settle("Keep mine", true), settle("Take the other", false)));
  }

  #findings({ translation: { findings }, dismissed }) {
    const line = (finding) => el("div.finding", el("p", badge(finding.severity, `${finding.severity}: ${finding.id}`), " ", el("bdi", tagged(finding.message))), button("Dismiss", () => this.desk.dismiss(finding), ".small"));
    const gone = dismissed.map((finding) => el("p.soft", "Dismissed: ", el("bdi", tagged(finding.message))));
    return section("Findings", findings.map(line), gone, !findings.length && !gone.length && el("p.soft", "None"));
  }

  #terms({ translation: { terms } }) {
    const { from, to } = this.desk.context;
    const lines = terms.toSorted((a, b) => (a.status === "hint") - (b.status === "hint")).map((term) => {
      const targets = (isForbidden) => [...new Set(term.pairs.filter((pair) => (pair.status === "forbidden") === isForbidden).map((pair) => pair.target))];
      const outcome = term.status === "hint" ? badge("hint") : badge(term.outcome);
      const offers = targets(false).map((target) => this.#offer(() => this.desk.insert(target), inLanguage("bdi.term", to, target)));
      const banned = targets(true).map((target) => el("p.error", "not ", inLanguage("bdi", to, target)));
      return el("div.entry", el("p.row", inLanguage("bdi.grow", from, term.source), outcome), offers, banned, definition(term) && el("p.soft", el("bdi", definition(term))));
    });
    return lines.length > 0 && section("Terms", lines);
  }

  #memory({ translation }) {
    const { from, to } = this.desk.context;
    const known = new Set(withoutTags(translation.source).split(/\s+/));
    const lines = this.#matches.map(({ score, source, target, author, date, is_machine }) => {
      const words = withoutTags(source).split(/(\s+)/).map((word) => (word.trim() && !known.has(word) ? el("del", word) : word));
      const about = [is_machine && "unconfirmed", author, date.slice(0, 10)].filter(Boolean).join(" · ");
      const fits = !missingTags(target, translation.source).length;
      const take = () => this.desk.overwrite(fits ? target : withoutTags(target));
      return el("div.entry", el("p.row", badge(score < 100 ? "warning" : "done", `${score}%`), el("bdi.soft", about)), inLanguage("p.soft", from, words), this.#offer(take, inLanguage("p", to, tagged(target))));
    });
    return lines.length > 0 && section("Memory", lines);
  }
}
