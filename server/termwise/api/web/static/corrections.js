// The translator's versions of tried segments. Each stays until it is confirmed or discarded.

import { call, context } from "./api.js";
import { button, card, el, inLanguage, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { tagged } from "./tags.js";

export function corrections() {
  const key = `corrections ${JSON.stringify(context)}`;
  const typed = new Map(JSON.parse(sessionStorage[key] ?? "[]"));
  const cards = new Map();
  const element = el("div.stack");

  function remember(source, target) {
    if (target === undefined) typed.delete(source);
    else typed.set(source, target);
    sessionStorage[key] = JSON.stringify([...typed]);
  }

  function add(source, target) {
    const editor = new Editor("Your translation", context.to, (text) => remember(source, text));
    editor.text = target;
    const confirm = button("Confirm into the memory", async () => {
      const { text } = editor;
      await call("POST", "confirm", { json: { source, target: text } });
      if (text === editor.text) remember(source);
      toast("Confirmed. It counts from the next segment on.");
    });
    const discard = button("Discard", () => [remember(source), drop(source)]);
    editor.element.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && confirm.click());
    cards.set(source, card("Your translation", inLanguage("p.soft", context.from, tagged(source)), editor.element, el("div.row", confirm, discard)));
  }

  function drop(source) {
    cards.get(source).remove();
    cards.delete(source);
  }

  /** A new draft never takes the place of what was typed. */
  function offer(source, target) {
    for (const other of [...cards.keys()]) if (!typed.has(other)) drop(other);
    if (!cards.has(source)) add(source, target);
    if (element.firstChild !== cards.get(source)) element.prepend(cards.get(source));
  }

  for (const [source, target] of typed) add(source, target);
  element.append(...cards.values());
  return { element, offer };
}
