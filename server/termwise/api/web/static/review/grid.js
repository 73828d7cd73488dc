// The list of segments. Only the rows near the window exist, so a long document does not lag.

import { el, fill } from "../dom.js";

const ROWS_IN_BLOCK = 25;
const USUAL_HEIGHT = 48;

export class Grid {
  element = el("div.segments", { role: "table", "aria-label": "Segments" });
  /** The segments that are listed, in their order. */
  numbers = [];
  #rows = new Map();
  #blocks = [];
  #held;
  #watcher = new IntersectionObserver((changes) => changes.forEach((change) => this.#seen(change)), { root: this.element, rootMargin: "800px" });

  constructor(makeRow) {
    this.makeRow = makeRow;
  }

  list(numbers) {
    this.numbers = numbers;
    this.#rows.clear();
    this.#watcher.disconnect();
    this.#blocks = Array.from({ length: Math.ceil(numbers.length / ROWS_IN_BLOCK) }, (_, index) => {
      const block = el("div", { role: "rowgroup" });
      block.numbers = numbers.slice(index * ROWS_IN_BLOCK, (index + 1) * ROWS_IN_BLOCK);
      block.style.height = `${block.numbers.length * USUAL_HEIGHT}px`;
      this.#watcher.observe(block);
      return block;
    });
    fill(this.element, numbers.length ? this.#blocks : el("p.empty", "No segment matches."));
    this.element.scrollTop = 0;
  }

  #seen({ target: block, isIntersecting }) {
    if (!block.isConnected) return;
    if (isIntersecting) return this.#make(block);
    if (block === this.#held || !block.firstChild) return;
    block.style.height = `${block.getBoundingClientRect().height}px`;
    for (const number of block.numbers) this.#rows.delete(number);
    fill(block);
  }

  #make(block) {
    if (!block || block.firstChild) return;
    for (const number of block.numbers) this.#rows.set(number, this.makeRow(number));
    fill(block, block.numbers.map((number) => this.#rows.get(number))).style.height = "";
  }

  /** Undefined while it is far from the window. */
  row(number) {
    return this.#rows.get(number);
  }

  /** Its row stays, however far the user scrolls. */
  hold(number) {
    const index = Math.floor(this.numbers.indexOf(number) / ROWS_IN_BLOCK);
    for (const near of [-1, 0, 1]) this.#make(this.#blocks[index + near]);
    this.#held = this.#blocks[index];
    return this.row(number);
  }
}
