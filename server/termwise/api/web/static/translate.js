// Trying one segment.

import { call, context, events } from "./api.js";
import { badge, button, card, el, fill, inLanguage, table, toast } from "./dom.js";
import { askForLanguages, languageName } from "./languages.js";

const ORIGINS = { model: "by the model", cache: "from the cache", memory: "from the memory", adapted: "adapted from the memory: other numbers or tags", source: "nothing to translate" };
let typed = "";

export function translate(app) {
  const languages = askForLanguages(app);
  // A browser may send what it spell-checks to its maker.
  const source = el("textarea.segment", { lang: context.from, dir: "auto", spellcheck: "false", autofocus: true, "aria-label": "Source", placeholder: "Type or paste a segment", value: typed });
  const output = el("div.stack", el("p.empty", app.chosen || context.from ? "The translation appears here, with each term marked by what became of it." : ["No termbase yet. ", el("a", { href: "#profile" }, "Create a profile"), " to add one."]));
  let running;

  async function run() {
    if (!source.value.trim()) return;
    running?.abort();
    running = new AbortController();
    const parts = new Parts(app, source.value);
    fill(output, parts.all);
    try {
      for await (const event of events("POST", "translate", { json: { text: source.value }, signal: running.signal })) {
        if (event.error) throw new Error(event.error);
        const [[kind, value]] = Object.entries(event);
        parts[kind](value);
      }
    } catch (error) {
      if (error.name !== "AbortError") parts.failure(error.message);
    }
  }

  source.oninput = () => (typed = source.value);
  source.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
  const start = el("button.primary", { onclick: run }, "Translate");
  return [card("Try a segment", languages, source, el("div.row", start, el("span.soft", "Ctrl+Enter"))), output];
}

class Parts {
  constructor(app, text) {
    this.app = app;
    this.source = inLanguage("p.segment", context.from, text);
    this.target = inLanguage("p.segment.previewing", context.to, "…");
    this.target.id = "target";
    this.verdict = el("div.stack", { "aria-live": "polite" });
    [this.terms, this.correction, this.memory, this.comparison] = Array.from({ length: 4 }, () => el("section.card", { hidden: true }));
    const sides = [card(languageName(app, context.from), this.source), card(languageName(app, context.to), this.target, this.verdict)];
    this.all = [el("div.columns", sides), this.terms, el("div.columns", this.memory, this.comparison), this.correction];
  }

  show(section, title, ...content) {
    fill(section, el("h2", title), content).hidden = false;
  }

  preview(text) {
    this.target.textContent = text;
  }

  failure(message) {
    if (this.target.classList.contains("previewing")) this.target.textContent = "";
    this.verdict.append(el("p.error", { role: "alert" }, message));
  }

  match({ score, source, target, is_machine }) {
    const title = `Memory match, ${score}%${is_machine ? ", unconfirmed" : ""}`;
    this.show(this.memory, title, inLanguage("p.soft", context.from, source), inLanguage("p", context.to, target));
  }

  plain(text) {
    this.show(this.comparison, "The model alone, without hints", inLanguage("p", context.to, text || "No translation"));
  }

  result({ source, target, terms, findings, origin, risk }) {
    this.target.classList.remove("previewing");
    fill(this.source, marked(source, terms, "source_spans"));
    fill(this.target, marked(target, terms, "target_spans"));
    fill(
      this.verdict,
      findings.map(({ id, message, severity }) => el(`p.${severity}`, badge(severity, `${severity}: ${id}`), " ", message)),
      el("p.row.soft", !findings.length && badge("done", "No findings"), [ORIGINS[origin.kind], origin.author, origin.date.slice(0, 10), risk !== undefined && `risk ${Math.round(risk * 100)}%`].filter(Boolean).join(" · ")),
      origin.notices.map((notice) => el("p.soft", notice)),
    );
    if (terms.length) this.show(this.terms, "Terms", table(["Source", "Target", "Definition", ""], terms.toSorted(hintsLast).map(termRow)));
    if (!this.app.chosen) return;
    const corrected = el("textarea.segment", { lang: context.to, dir: "auto", spellcheck: "false", "aria-label": "Your translation", value: target });
    const confirm = button("Confirm into the memory", async () => {
      await call("POST", "confirm", { json: { source, target: corrected.value } });
      toast("Confirmed. It counts from the next segment on.");
    });
    corrected.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && confirm.click());
    this.show(this.correction, "Your translation", corrected, el("div.row", confirm));
  }
}

const hintsLast = (a, b) => (a.status === "hint") - (b.status === "hint");
const definition = (term) => (term.pairs.find((pair) => pair.target === term.target) ?? term.pairs[0])?.definition ?? "";

function termRow(term) {
  const forbidden = term.pairs.filter((pair) => pair.status === "forbidden").map((pair) => el("bdi", pair.target, " "));
  const target = [inLanguage("bdi.term", context.to, term.target), forbidden.length > 0 && el("span.soft", " not ", forbidden)];
  const outcome = term.status === "hint" ? badge("hint", `hint, ${term.outcome}`) : badge(term.outcome);
  return [inLanguage("bdi.term", context.from, term.source), target, el("bdi.soft", definition(term)), outcome];
}

/** The server's spans count code points. */
function marked(text, terms, side) {
  const signs = [...text];
  const places = terms.flatMap((term) => term[side].map((span) => [...span, term])).sort((a, b) => a[0] - b[0]);
  const parts = [];
  let done = 0;
  for (const [start, end, term] of places) {
    if (start < done) continue;
    const title = [`${term.target} (${term.outcome})`, definition(term)].join("\n").trim();
    parts.push(signs.slice(done, start).join(""), el(`mark.${term.outcome}.${term.status === "hint" ? "hint" : "demanded"}`, { title }, signs.slice(start, end).join("")));
    done = end;
  }
  return [...parts, signs.slice(done).join("")];
}
