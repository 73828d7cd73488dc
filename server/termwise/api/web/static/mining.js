// Reviewing the pairs mined from a profile's memories, and candidates from monolingual text.

import { call, context } from "./api.js";
import { button, card, el, fill, inLanguage, poll, table, toast } from "./dom.js";

export async function mining(app) {
  const list = el("div");
  const needs = ["Pairs are mined from a profile’s translation memories. ", el("a", { href: "#profile" }, "Add a TMX file"), " with a few hundred units or more."];
  if (!app.chosen || !context.from || !context.to) return card("Mined terms", el("p.empty", needs));
  let isMining = false;

  async function update() {
    const { pairs, is_mining } = await call("GET", "mined");
    isMining = is_mining;
    const nothing = el("p.empty", isMining ? "Mining the memory…" : ["Nothing to review. ", needs]);
    fill(list, pairs.length ? table(["Source", "Target", "Example", "Evidence", ""], pairs.map(row)) : nothing);
  }

  function row({ source, target, evidence, examples }, index) {
    const verdict = (label, change, done, column) => button(label, async () => {
      await call("POST", "terms", { json: change });
      await update();
      toast(`${done}: ${source} → ${target}`);
      list.querySelectorAll("tbody tr")[index]?.querySelectorAll("button")[column].focus();
    });
    const actions = !app.is_limited && [
      verdict("Accept", { accepted: [{ source, target }] }, "Accepted", 0),
      verdict("Forbid", { added: [{ source, target, status: "forbidden" }] }, "Forbidden", 1),
      verdict("Discard", { discarded: [{ source, target }] }, "Discarded", 2),
    ];
    const example = [inLanguage("p.soft", context.from, examples[0]), inLanguage("p", context.to, examples[1])];
    return [inLanguage("bdi.term", context.from, source), inLanguage("bdi.term", context.to, target), example, el("span.soft.unbroken", evidence), actions];
  }

  await update();
  poll(list, 1000, async () => isMining && update());
  const note = "The surest come first. An accepted pair is enforced wherever the termbase has no term of its own; a discarded one is no longer offered to the model.";
  return card("Mined terms", el("p.soft", note), list);
}
