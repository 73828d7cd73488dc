// Searching and correcting a profile's terms. The server sends a page at a time.

import { call, context, download } from "./api.js";
import { badge, button, card, el, field, fill, form, inLanguage, select, table, toast } from "./dom.js";

const STATUSES = [["admitted", "Admitted"], ["preferred", "Preferred"], ["forbidden", "Forbidden"], ["keep", "Do not translate"], ["hint", "Hint"]];

export async function termsCard(app) {
  const list = el("div");
  const editor = el("div");
  const edits = el("details");
  const query = el("input.grow", { type: "search", placeholder: "Search both languages", "aria-label": "Search terms", dir: "auto", spellcheck: "false" });
  let running;

  async function search() {
    running?.abort();
    running = new AbortController();
    try {
      const { terms, has_more } = await call("GET", "terms", { query: { q: query.value }, signal: running.signal });
      const nothing = el("p.empty", query.value ? "No term matches." : "No terms yet. Drop in a termbase, or add a term.");
      fill(list, terms.length ? table(["Source", "Target", "Status", "Definition", "From", ""], terms.map(row)) : nothing, has_more && el("p.empty", "There are more. Search to find them."));
      showEdits(await call("GET", "edits", { signal: running.signal }));
    } catch (error) {
      if (error.name !== "AbortError") fill(list, el("p.error", error.message));
    }
  }

  const sides = (term) => [inLanguage("bdi.term", context.from, term.source || "(anywhere)"), inLanguage("bdi.term", context.to, term.target)];

  function showEdits(all) {
    const undo = ({ id }) => button("Undo", async () => {
      await call("DELETE", "edits", { query: { id } });
      await search();
      toast("Undone");
    });
    const rows = all.map((one) => [one.kind, ...sides(one), badge(one.status), !app.is_limited && undo(one)]);
    fill(edits, el("summary", `Your edits (${all.length})`), table(["Edit", "Source", "Target", "Status", ""], rows)).hidden = !all.length;
  }

  function row(term) {
    const change = !app.is_limited && button("Edit", () => edit(term));
    return [...sides(term), badge(term.status), el("bdi.soft", term.definition), el("bdi.soft", term.file || "added here"), change];
  }

  function edit(old) {
    async function change(added) {
      await call("POST", "terms", { json: { added, removed: old ? [old] : [] } });
      close();
      await search();
      toast("Saved. It counts from the next segment on.");
    }
    function close() {
      fill(editor);
      query.focus();
    }
    const text = (label, name, lang) => field(label, el("input", { name, lang, dir: "auto", spellcheck: "false", value: old?.[name] ?? "" }), ".grow");
    const fields = [text("Source term", "source", context.from), text("Target term", "target", context.to), field("Status", select("status", STATUSES, old?.status ?? "preferred")), text("Definition", "definition", "")];
    const actions = [el("button.primary", "Save term"), old && button("Remove term", () => change([]), ".danger"), button("Cancel", close)];
    fill(editor, form("form.row.fields", (term) => change([{ ...old, ...term }]), fields, actions));
    editor.onkeydown = (event) => void (event.key === "Escape" && close());
    editor.querySelectorAll("input")[old ? 1 : 0].focus();
  }

  query.oninput = search;
  await search();
  const exporter = button("Export TBX", () => download("terms.tbx", `${context.profile}.tbx`));
  return { search, element: card("Terms", el("div.row", query, !app.is_limited && button("Add a term", () => edit()), exporter), editor, list, edits) };
}
