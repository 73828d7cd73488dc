// The keyboard. The list that the page shows is made from the same table.

import { el, toast } from "../dom.js";

function named({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // With a Cyrillic or Arabic layout, or digits on Shift, the key's place counts.
  const own = /^(Key|Digit)/.test(code) && !/^[a-z]$/i.test(key) ? code.at(-1) : key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", own].filter(Boolean).join("+");
}

/** `commands` are [keys, description, action]. An action gives false to leave the key to the browser. */
export function keyHandler(commands) {
  const actions = new Map(commands.flatMap(([keys, , action]) => keys.map((key) => [key, action])));
  const report = (error) => toast(error.message, true);
  return (event) => {
    const key = named(event);
    const isInControl = event.target.matches("input, select, button, a, summary");
    const belongsToControl = isInControl && !/^(Ctrl\+[EFHKS\d]|(Shift\+)?F\d|Escape)$/.test(key);
    if (event.isComposing || event.keyCode === 229 || belongsToControl || !actions.has(key)) return;
    try {
      const result = actions.get(key)(key);
      if (result === false) return;
      Promise.resolve(result).catch(report);
    } catch (error) {
      report(error);
    }
    event.preventDefault();
  };
}

export function keyList(commands) {
  const shown = (keys) => (keys.length > 4 ? [`${keys[0]}…9`] : keys);
  const lines = commands.map(([keys, description]) => el("p.row", el("span.grow", description), shown(keys).map((key) => el("kbd", key))));
  return el("details.keys", el("summary", "Keyboard"), lines);
}
