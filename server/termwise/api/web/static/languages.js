import { context } from "./api.js";
import { el, field } from "./dom.js";

/** A field that offers the model's languages, and takes any other tag too. */
export function languageField(app, label, name, value) {
  const offered = Object.entries(app.languages).map(([tag, language]) => el("option", { value: tag }, language));
  const input = el("input", { name, value, list: `${name}-list`, size: 9, required: true, placeholder: "en, pt-BR…", autocomplete: "off" });
  return [field(label, input), el("datalist", { id: `${name}-list` }, offered)];
}

/** For work whose profile does not state its languages. */
export function askForLanguages(app) {
  if (context.from && context.to) return null;
  const fields = ["from", "to"].map((side) => {
    context[side] ||= localStorage[side] ?? "";
    return languageField(app, side === "from" ? "From" : "To", side, context[side]);
  });
  const remember = ({ target }) => (localStorage[target.name] = context[target.name] = target.value.trim());
  return el("div.row.fields", { oninput: remember }, fields);
}

export const languageName = (app, tag) => app.languages[tag] ?? tag;
