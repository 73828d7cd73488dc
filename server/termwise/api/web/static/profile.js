// A profile's settings and files.

import { call, context, download } from "./api.js";
import { button, card, count, dropZone, el, field, fill, form, listen, select, table, toast } from "./dom.js";
import { languageField } from "./languages.js";
import { termsCard } from "./terms.js";
import { upload } from "./uploads.js";

const ROLES = { termbases: "Termbase", dictionaries: "Dictionary", memories: "Memory", drafts: "Unconfirmed memory" };
const FORMALITIES = [["", "Any"], ["formal", "Formal"], ["informal", "Informal"]];

export async function profile(app) {
  const { chosen } = app;
  if (!chosen) return creation(app);
  const create = button("New profile", () => fill(document.getElementById("view"), creation(app)).querySelector("input").focus());
  const remove = button("Delete", () => deleteProfile(app), ".danger");
  const head = el("div.row", el("h1.grow", el("bdi", chosen.name)), !app.is_limited && [create, remove]);
  if (!context.from || !context.to) return [head, settings(app)];
  const terms = await termsCard(app);
  return [head, !app.is_limited && settings(app), await filesCard(app, terms.search), terms.element];
}

function creation(app) {
  const create = async (fields) => app.refresh((localStorage.profile = (await call("POST", "profile", { json: fields })).name));
  const name = field("Name", el("input", { name: "name", required: true, maxlength: 200, dir: "auto", autofocus: true }), ".grow");
  const languages = [languageField(app, "From", "source_language", ""), languageField(app, "To", "target_language", "")];
  const note = el("p.soft", "A profile holds one customer’s termbases, memories and style. Nothing of it shows in another’s translations.");
  return card("New profile", note, form("form.row.fields", create, name, languages, el("button.primary", "Create")));
}

function settings({ chosen, ...app }) {
  async function save(fields) {
    const ignore = Object.keys(app.checks).filter((id) => !fields[`check ${id}`]);
    await call("PUT", "profile", { json: { ...fields, name: chosen.name, ignore, meaning: Boolean(fields.meaning) } });
    await app.refresh(chosen.name);
    toast("Saved");
  }
  const fields = [
    languageField(app, "From", "source_language", chosen.source_language),
    languageField(app, "To", "target_language", chosen.target_language),
    field("Formality", select("formality", FORMALITIES, chosen.formality)),
    field("Style", el("input", { name: "style", value: chosen.style, maxlength: 1000, dir: "auto", spellcheck: "false", placeholder: "Use short sentences." }), ".grow"),
  ];
  const box = (name, checked, ...label) => el("label.row", el("input", { type: "checkbox", name, checked }), label);
  const checks = Object.entries(app.checks).map(([id, text]) => box(`check ${id}`, !chosen.ignore.includes(id), el("code", id), el("span.soft", text)));
  const summary = el("summary", chosen.ignore.length ? `Checks (${chosen.ignore.length} switched off)` : "Checks");
  const more = el("details", summary, box("meaning", chosen.meaning, "Also check the meaning (slower)"), checks);
  return card("Settings", form("form.stack", save, el("div.row.fields", fields, el("button", "Save")), more));
}

async function deleteProfile(app) {
  if (!confirm(`Delete “${app.chosen.name}” with its files, terms, confirmed segments and cached translations?`)) return;
  await call("DELETE", "profile");
  localStorage.removeItem("profile");
  await app.refresh();
}

function whatWasRead(file) {
  if (file.error) return el("span.error", file.error);
  const isMemory = ["memories", "drafts"].includes(file.role);
  const read = isMemory ? count(file.units, "unit") : count(file.pairs, "term pair");
  const unconfirmed = file.machine ? `, ${file.machine.toLocaleString("en")} of them unconfirmed` : "";
  const notes = [file.languages.length && `has ${file.languages.join(", ")}`, file.skipped && `${file.skipped.toLocaleString("en")} left out`];
  const reading = file.reading.map((sentence) => el("p.soft", el("bdi", sentence)));
  return [read, unconfirmed, notes.filter(Boolean).map((note) => el("span.soft", ` · ${note}`)), reading];
}

async function filesCard(app, onChange) {
  const list = el("div");
  const role = select("role", [["", "By its content"], ...Object.entries(ROLES)], "");

  async function update() {
    const remover = ({ sha256, name }) => async () => {
      if (!confirm(`Remove “${name}” from this profile?`)) return;
      await call("DELETE", "files", { query: { sha256 } });
      await Promise.all([update(), onChange()]);
    };
    const files = await call("GET", "files");
    const rows = files.map((file) => [el("bdi.term", file.name), ROLES[file.role], whatWasRead(file), !app.is_limited && button("Remove", remover(file))]);
    fill(list, rows.length > 0 && table(["File", "Used as", "What was read", ""], rows));
  }

  const add = (files) => upload("files", files, { role: role.value });
  await update();
  listen(list, "uploaded", () => Promise.all([update(), onChange()]));
  const exporter = button("Export confirmed segments", () => download("confirmed.tmx", `${context.profile}.tmx`));
  const tools = el("div.row", !app.is_limited && el("label.row.soft.grow", "Use new files as", role), exporter);
  return card("Files", list, !app.is_limited && dropZone("termbases and memories", "TBX, TMX, sdltb, sdltm, MultiTerm XML, xlsx, CSV", add), tools);
}
