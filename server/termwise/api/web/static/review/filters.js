// Which segments are listed, and search and replace. The list stays as it is while you work in it.

import { button, el, select } from "../dom.js";
import { pattern, withoutTags } from "../tags.js";

const from = (...kinds) => (segment) => kinds.includes(segment.translation.origin.kind);
const FILTERS = {
  "All segments": () => true,
  "Not confirmed": ({ state }) => !["confirmed", "locked"].includes(state),
  "With findings": ({ translation }) => translation.findings.length,
  "With errors": ({ translation }) => translation.findings.some((one) => one.severity === "error"),
  "Riskiest first": ({ translation }) => translation.risk !== null,
  Edited: ({ state }) => state === "edited",
  Confirmed: ({ state }) => state === "confirmed",
  "From the model": from("model", "cache"),
  "From the memory": from("memory", "adapted"),
  Repetitions: (segment, counts) => counts.get(segment.translation.source) > 1,
};

export class Filters {
  constructor(session, onChange, onReplace) {
    const input = (label) => el("input.grow", { type: "search", placeholder: label, "aria-label": label, dir: "auto", spellcheck: "false" });
    this.session = session;
    this.show = Object.assign(select("show", Object.keys(FILTERS).map((name) => [name, name]), "All segments"), { ariaLabel: "Show" });
    [this.find, this.replacement] = [input("Find in source or target"), input("Replace with")];
    this.matchCase = el("input", { type: "checkbox" });
    this.show.onchange = this.find.oninput = this.matchCase.onchange = onChange;
    const replace = button("Replace all", () => onReplace({ find: this.find.value, replacement: this.replacement.value, match_case: this.matchCase.checked }));
    this.replacement.onkeydown = (event) => void (event.key === "Enter" && replace.click());
    this.controls = [this.show, this.find, el("label.row.soft", this.matchCase, "Match case"), this.replacement, replace];
  }

  get wanted() {
    return this.find.value ? pattern(this.find.value, this.matchCase.checked) : null;
  }

  clear() {
    [this.show.value, this.find.value] = ["All segments", ""];
  }

  numbers() {
    const { session, wanted } = this;
    const all = [...session.segments.values()];
    const counts = new Map();
    for (const { translation } of all) counts.set(translation.source, (counts.get(translation.source) ?? 0) + 1);
    const has = (text) => withoutTags(text).search(wanted) >= 0;
    const found = all.filter((one) => FILTERS[this.show.value](one, counts) && (!wanted || has(one.translation.source) || has(session.target(one.number))));
    const risk = (one) => (this.show.value === "Riskiest first" ? one.translation.risk : 0);
    return found.sort((a, b) => risk(b) - risk(a) || a.number - b.number).map((one) => one.number);
  }
}
