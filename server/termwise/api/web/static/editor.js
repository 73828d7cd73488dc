// A field for a segment. A tag in it can be moved or deleted, but only as a whole.

import { fill, inLanguage } from "./dom.js";
import { tagged, tagsOf } from "./tags.js";

/** Where the selection lies in an element's text, or null if it is elsewhere. */
export function selectionIn(element) {
  const selection = getSelection();
  if (!selection.rangeCount || !element.contains(selection.getRangeAt(0).commonAncestorContainer)) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const upTo = (node, offset) => {
    const range = new Range();
    range.selectNodeContents(element);
    const tag = (node instanceof Element ? node : node.parentElement).closest(".tag");
    if (tag) range.setEndAfter(tag);
    else range.setEnd(node, offset);
    return range.toString().length;
  };
  return [upTo(startContainer, startOffset), upTo(endContainer, endOffset)];
}

export class Editor {
  allowsBreaks = true;
  isComposing = false;
  #left = null;

  constructor(label, lang, onInput) {
    this.element = inLanguage("div.editor.segment", lang);
    // A browser may send what it spell-checks to its maker.
    Object.assign(this.element, { contentEditable: "true", role: "textbox", ariaLabel: label, ariaMultiLine: "true", spellcheck: false });
    this.onInput = onInput;
    this.element.addEventListener("beforeinput", (event) => this.#filter(event));
    this.element.addEventListener("input", (event) => event.isComposing || this.#typed());
    this.element.addEventListener("compositionstart", () => (this.isComposing = true));
    this.element.addEventListener("compositionend", () => this.#typed());
    this.element.addEventListener("blur", () => (this.#left = selectionIn(this.element) ?? this.#left));
    for (const name of ["copy", "cut"]) this.element.addEventListener(name, (event) => this.#copy(event));
  }

  get text() {
    return this.element.textContent;
  }

  set text(text) {
    // Without the last line break, an empty last line would not show.
    fill(this.element, tagged(text), text.endsWith("\n") && document.createElement("br"));
    this.#left = null;
  }

  get selection() {
    return selectionIn(this.element) ?? this.#left ?? [this.text.length, this.text.length];
  }

  focus([start, end] = this.selection) {
    this.element.focus({ preventScroll: true });
    this.element.normalize();
    getSelection().setBaseAndExtent(...this.#position(start), ...this.#position(end));
  }

  #position(offset) {
    const nodes = [...this.element.childNodes];
    for (const [index, node] of nodes.entries()) {
      if (node instanceof Text && offset <= node.length) return [node, offset];
      if (offset <= 0) return [this.element, index];
      offset -= node.textContent.length;
    }
    return [this.element, nodes.length];
  }

  /** In place of the selection; or around it, if there is a text for its end. */
  insert(text, closing = "", [start, end] = this.selection) {
    const middle = closing ? text + this.text.slice(start, end) + closing : text;
    this.text = this.text.slice(0, start) + middle + this.text.slice(end);
    this.focus([start + middle.length, start + middle.length]);
    this.onInput(this.text);
  }

  isAtEdge(isTop) {
    const caret = getSelection().rangeCount && getSelection().getRangeAt(0).getClientRects()[0];
    const box = this.element.getBoundingClientRect();
    const line = parseFloat(getComputedStyle(this.element).lineHeight);
    if (!caret) return box.height < 2 * line || this.selection[0] === (isTop ? 0 : this.text.length);
    return (isTop ? caret.top - box.top : box.bottom - caret.bottom) < line;
  }

  #filter(event) {
    const isBreak = ["insertParagraph", "insertLineBreak"].includes(event.inputType);
    if (!isBreak && !/^(format|insertFrom(Paste|Drop)|deleteByDrag)/.test(event.inputType)) return;
    event.preventDefault();
    if (isBreak && this.allowsBreaks) this.insert("\n");
    if (event.inputType !== "insertFromPaste") return;
    const pasted = event.dataTransfer.getData("text/plain").replace(/\r\n?/g, "\n").replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, " ");
    this.insert(this.allowsBreaks ? pasted : pasted.replace(/\n+$/, "").replace(/\n+/g, " "));
  }

  #copy(event) {
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.text.slice(...this.selection));
    if (event.type === "cut") this.insert("");
  }

  #typed() {
    this.isComposing = false;
    const { children } = this.element;
    const isTidy = children.length === tagsOf(this.text).length && [...children].every((child) => child.matches(".tag"));
    if (!isTidy) {
      const { selection, text } = this;
      this.text = text;
      this.focus(selection);
    }
    this.onInput(this.text);
  }
}
