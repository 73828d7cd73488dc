// The concordance, and adding a term from what is selected.

import { call } from "../api.js";
import { button, el, field, fill, form, inLanguage, toast } from "../dom.js";
import { foundMarks, pattern, tagged } from "../tags.js";
import { section } from "./panel.js";

export function concordance(desk) {
  const input = el("input.grow", { type: "search", name: "q", placeholder: "A word or phrase, in either language", "aria-label": "Concordance", dir: "auto", spellcheck: "false" });
  const list = el("div.stack.tight", { "aria-live": "polite" });

  async function search() {
    const q = input.value.trim();
    const units = q ? await call("GET", "concordance", { query: { ...desk.context, q } }) : [];
    const side = (kind, lang, text) => inLanguage(kind, lang, tagged(text, foundMarks(text, pattern(q))));
    const entries = units.map((unit) => el("div.entry", side("p.soft", desk.context.from, unit.source), side("p", desk.context.to, unit.target), unit.is_machine && el("p.warning", "unconfirmed")));
    fill(list, entries, q && !units.length && el("p.soft", "The memories do not have this."));
  }

  const element = section("Concordance", form("form.row", search, input), list);
  const open = async () => {
    desk.noteSelection();
    input.value = desk.selected.last || input.value;
    input.select();
    input.focus();
    await search();
  };
  return { element, open };
}

export function newTerm(desk) {
  const element = el("div", { hidden: true });

  function close() {
    fill(element).hidden = true;
    desk.focus();
  }

  async function save({ source, target }) {
    await call("POST", "terms", { query: desk.context, json: { added: [{ source, target, status: "preferred" }] } });
    await call("POST", `documents/${desk.session.id}/recheck`, { anywhere: true });
    close();
    toast("The term is saved. The document is being checked for it.");
  }

  function open() {
    desk.noteSelection(); // its event may not have come yet
    const text = (label, name, lang) => field(label, el("input", { name, lang, required: true, dir: "auto", spellcheck: "false", autocomplete: "off", value: desk.selected[name] }));
    const fields = [text("Source term", "source", desk.context.from), text("Target term", "target", desk.context.to)];
    fill(element, section("New term", form("form.stack.tight", save, fields, el("div.row", el("button.primary", "Save term"), button("Cancel", close))))).hidden = false;
    element.querySelectorAll("input")[desk.selected.source ? 1 : 0].focus();
  }

  element.onkeydown = (event) => void (event.key === "Escape" && close());
  return { element, open };
}
