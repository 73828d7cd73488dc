// Reviewing the pairs mined from a profile's memories, and candidates from monolingual text.
// A pair keeps its row after the verdict, so that nothing moves under the pointer.

import { call, context } from "./api.js";
import { badge, button, card, el, fill, inLanguage, poll, table } from "./dom.js";

export async function mining(app) {
  const list = el("div");
  const needs = ["Pairs are mined from a profile’s translation memories. ", el("a", { href: "#profile" }, "Add a TMX file"), " with a few hundred units or more."];
  if (!app.chosen || !context.from || !context.to) return card("Mined terms", el("p.empty", needs));
  let isAwaited = false;

  async function update() {
    const { pairs, is_mining } = await call("GET", "mined");
    isAwaited = is_mining && !pairs.length;
    const nothing = el("p.empty", is_mining ? "Mining the memory…" : ["Nothing to review. ", needs]);
    const more = el("div.row", button("Show the next pairs", update));
    fill(list, pairs.length ? [table(["Source", "Target", "Example", "Evidence", "", ""], pairs.map(row)), more] : nothing);
  }

  function row({ source, target, evidence, examples }) {
    const outcome = el("span.outcome");
    const decided = (...content) => {
      fill(outcome, content);
      actions.classList.toggle("unseen", content.length > 0);
    };
    const undo = button("Undo", async () => {
      const edit = (await call("GET", "edits")).find((one) => one.source === source && one.target === target);
      if (edit) await call("DELETE", "edits", { query: { id: edit.id } });
      decided();
      actions.firstChild.focus();
    });
    const verdict = (label, change, done, column) => button(label, async () => {
      await call("POST", "terms", { json: change });
      decided(badge(done), undo);
      (actions.closest("tr").nextElementSibling?.querySelector(".verdicts:not(.unseen)")?.children[column] ?? undo).focus({ preventScroll: list.matches(":hover") });
    });
    const actions = el("span.verdicts", !app.is_limited && [
      verdict("Accept", { accepted: [{ source, target }] }, "accepted", 0),
      verdict("Forbid", { added: [{ source, target, status: "forbidden" }] }, "forbidden", 1),
      verdict("Discard", { discarded: [{ source, target }] }, "discarded", 2),
    ]);
    const example = [inLanguage("p.soft", context.from, examples[0]), inLanguage("p", context.to, examples[1])];
    return [inLanguage("bdi.term", context.from, source), inLanguage("bdi.term", context.to, target), example, el("span.soft.unbroken", evidence), outcome, actions];
  }

  await update();
  poll(list, 1000, async () => isAwaited && update());
  const note = "The surest come first. An accepted pair is enforced wherever the termbase has no term of its own; a discarded one is no longer offered to the model.";
  return card("Mined terms", el("p.soft", note), list);
}
