// Trying one segment.

import { context, events } from "./api.js";
import { corrections } from "./corrections.js";
import { badge, card, el, fill, inLanguage, table } from "./dom.js";
import { Editor } from "./editor.js";
import { askForLanguages, languageName } from "./languages.js";
import { definition, tagged, termMarks } from "./tags.js";

const ORIGINS = { model: "by the model", cache: "from the cache", memory: "from the memory", adapted: "adapted from the memory: other numbers or tags", source: "nothing to translate" };
let typed = "";

export function translate(app) {
  const languages = askForLanguages(app);
  const editor = new Editor("Source", context.from, (text) => (typed = text));
  const source = Object.assign(editor.element, { autofocus: true, ariaPlaceholder: "Type or paste a segment" });
  editor.text = typed;
  const own = app.chosen && corrections();
  const output = el("div.stack", el("p.empty", app.chosen || context.from ? "The translation appears here, with each term marked by what became of it." : ["No termbase yet. ", el("a", { href: "#profile" }, "Create a profile"), " to add one."]));
  let running;

  async function run() {
    if (!editor.text.trim()) return;
    running?.abort();
    running = new AbortController();
    const parts = new Parts(app, editor.text, own);
    fill(output, parts.all);
    try {
      for await (const event of events("POST", "translate", { json: { text: editor.text }, signal: running.signal })) {
        if (event.error) throw new Error(event.error);
        const [[kind, value]] = Object.entries(event);
        parts[kind](value);
      }
    } catch (error) {
      if (error.name !== "AbortError") parts.failure(error.message);
    }
  }

  source.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
  const start = el("button.primary", { onclick: run }, "Translate");
  return [card("Try a segment", languages, source, el("div.row", start, el("span.soft", "Ctrl+Enter"))), output, own?.element];
}

class Parts {
  constructor(app, text, corrections) {
    this.corrections = corrections;
    this.source = inLanguage("p.segment", context.from, tagged(text));
    this.target = inLanguage("p.segment.previewing", context.to, "…");
    this.target.id = "target";
    this.verdict = el("div.stack", { "aria-live": "polite" });
    [this.terms, this.memory, this.comparison] = Array.from({ length: 3 }, () => el("section.card", { hidden: true }));
    const sides = [card(languageName(app, context.from), this.source), card(languageName(app, context.to), this.target, this.verdict)];
    this.all = [el("div.columns", sides), this.terms, el("div.columns", this.memory, this.comparison)];
  }

  show(section, title, ...content) {
    fill(section, el("h2", title), content).hidden = false;
  }

  preview(text) {
    fill(this.target, tagged(text));
  }

  failure(message) {
    if (this.target.classList.contains("previewing")) this.target.textContent = "";
    this.verdict.append(el("p.error", { role: "alert" }, message));
  }

  match({ score, source, target, is_machine }) {
    const title = `Memory match, ${score}%${is_machine ? ", unconfirmed" : ""}`;
    this.show(this.memory, title, inLanguage("p.soft", context.from, tagged(source)), inLanguage("p", context.to, tagged(target)));
  }

  plain(text) {
    this.show(this.comparison, "The model alone, without hints", inLanguage("p", context.to, tagged(text || "No translation")));
  }

  result({ source, target, terms, findings, origin, risk }) {
    this.target.classList.remove("previewing");
    fill(this.source, tagged(source, termMarks(terms, "source_spans")));
    fill(this.target, tagged(target, termMarks(terms, "target_spans")));
    fill(
      this.verdict,
      findings.map(({ id, message, severity }) => el(`p.${severity}`, badge(severity, `${severity}: ${id}`), " ", tagged(message))),
      el("p.row.soft", !findings.length && badge("done", "No findings"), [ORIGINS[origin.kind], origin.author, origin.date.slice(0, 10), risk !== undefined && `risk ${Math.round(risk * 100)}%`].filter(Boolean).join(" · ")),
      origin.notices.map((notice) => el("p.soft", notice)),
    );
    if (terms.length) this.show(this.terms, "Terms", table(["Source", "Target", "Definition", ""], terms.toSorted(hintsLast).map(termRow)));
    this.corrections?.offer(source, target);
  }
}

const hintsLast = (a, b) => (a.status === "hint") - (b.status === "hint");

function termRow(term) {
  const forbidden = term.pairs.filter((pair) => pair.status === "forbidden").map((pair) => el("bdi", pair.target, " "));
  const target = [inLanguage("bdi.term", context.to, term.target), forbidden.length > 0 && el("span.soft", " not ", forbidden)];
  const outcome = term.status === "hint" ? badge("hint", `hint, ${term.outcome}`) : badge(term.outcome);
  return [inLanguage("bdi.term", context.from, term.source), target, el("bdi.soft", definition(term)), outcome];
}
