// The segment that is being worked on, and what can be done with it.

import { fill, toast } from "../dom.js";
import { Editor, selectionIn } from "../editor.js";
import { missingTags, withoutTags } from "../tags.js";
import { Grid } from "./grid.js";
import { emptyRow, paint } from "./rows.js";

export class Desk {
  number;
  /** The search's pattern. */
  wanted = null;
  /** The words last selected on each side of this segment. */
  selected = {};
  onChange = () => {};
  /** Lists all segments again, so that one which is filtered out can be shown. */
  onHidden = () => {};
  /** Of the text in the editor. */
  #version;

  constructor(session) {
    const { job } = (this.session = session);
    this.context = { profile: job.profile, from: job.source_language, to: job.target_language };
    this.editor = new Editor("Target", job.target_language, () => this.#edit(false));
    this.grid = new Grid((number) => this.#painted(emptyRow(number, job)));
    this.grid.element.onclick = ({ target }) => this.#clicked(target.closest(".line"));
  }

  get segment() {
    return this.session.segments.get(this.number);
  }

  get isEditable() {
    return Boolean(this.segment) && this.segment.state !== "locked";
  }

  #painted(row) {
    if (row) paint(row, this.session, this.wanted);
    return row;
  }

  #clicked(row) {
    if (!row || Number(row.dataset.number) === this.number) return;
    const [inSource, inTarget] = [".source", ".target"].map((side) => selectionIn(row.querySelector(side)));
    const isSelecting = inSource && inSource[0] !== inSource[1];
    this.goTo(Number(row.dataset.number), { focuses: !isSelecting, selection: inTarget ?? undefined });
    this.noteSelection();
  }

  noteSelection() {
    for (const side of ["source", "target"]) {
      const cell = this.grid.row(this.number)?.querySelector(`.${side}`);
      const span = cell && selectionIn(cell);
      if (span) this.selected[side] = this.selected.last = withoutTags(cell.textContent.slice(...span)).trim();
    }
  }

  goTo(number, { focuses = true, selection } = {}) {
    if (number && !this.grid.numbers.includes(number)) this.onHidden();
    const left = this.grid.row(this.number);
    this.editor.element.blur(); // which ends an input method's composition while it is still this segment's
    this.editor.element.remove();
    this.#painted(left)?.classList.remove("current");
    [this.number, this.selected] = [number, { source: "", target: "", last: "" }];
    if (number) {
      const row = this.grid.hold(number);
      row.classList.add("current");
      if (this.isEditable) fill(row.querySelector(".target"), this.editor.element);
      this.#load();
      row.scrollIntoView({ block: "nearest" });
      if (focuses) this.focus(selection);
      sessionStorage[`place ${this.session.id}`] = number;
    }
    this.onChange();
  }

  #load() {
    this.editor.text = this.session.target(this.number);
    this.editor.allowsBreaks = this.segment.translation.source.includes("\n");
    this.#version = this.segment.version;
  }

  focus(selection) {
    if (this.isEditable) this.editor.focus(selection);
    else Object.assign(this.grid.row(this.number) ?? this.grid.element, { tabIndex: -1 }).focus();
  }

  /** After news from the server. A better draft does not replace the one that is being read. */
  refresh(numbers) {
    for (const number of numbers) this.#painted(this.grid.row(number));
    const { segment, editor } = this;
    if (segment && !this.session.unsaved.has(this.number) && !editor.isComposing) {
      if (segment.translation.target === editor.text) this.#version = segment.version;
      else if (segment.edited_version > this.#version || !editor.text) {
        const hadFocus = document.activeElement === editor.element;
        this.#load();
        if (hadFocus) editor.focus([editor.text.length, editor.text.length]);
      }
    }
    this.onChange();
  }

  /** The next listed segment that fits, if need be from the list's other end. */
  move(direction, fits = () => true, wraps = false) {
    const { numbers } = this.grid;
    const ordered = direction > 0 ? numbers : numbers.toReversed();
    const here = ordered.indexOf(this.number);
    const next = [...ordered.slice(here + 1), ...(wraps ? ordered.slice(0, here + 1) : [])].find(fits);
    if (next) this.goTo(next);
    return Boolean(next);
  }

  nextFinding(direction) {
    const isFlawed = (number) => this.session.segments.get(number).translation.findings.length || this.session.state(number) === "conflict";
    if (!this.move(direction, isFlawed, true)) toast("No listed segment has a finding.");
  }

  #edit(confirms) {
    this.session.edit(this.number, this.editor.text, this.#version, confirms);
    this.#painted(this.grid.row(this.number));
    this.onChange();
  }

  confirm() {
    if (this.isEditable) {
      const { source, target, origin } = this.segment.translation;
      const isTheFiles = origin.kind === "file" && this.editor.text === target;
      if (!withoutTags(this.editor.text).trim()) throw new Error("An empty target cannot be confirmed.");
      if (!isTheFiles && missingTags(source, this.editor.text).length) throw new Error("A tag is missing. F9 inserts it.");
      this.#edit(true);
    }
    const isOpen = (number) => !["confirmed", "locked"].includes(this.session.state(number));
    if (!this.move(1, isOpen, true)) toast("All listed segments are confirmed.");
  }

  insert(...asked) {
    if (this.isEditable) this.editor.insert(...asked);
  }

  overwrite(text) {
    this.insert(text, "", [0, this.editor.text.length]);
  }

  /** A selection gets the next pair around it. */
  insertTag() {
    const [tag, ...later] = missingTags(this.segment.translation.source, this.editor.text);
    if (!tag) return toast("The target has all its tags.");
    const [start, end] = this.editor.selection;
    const closing = later.find((other) => other === `</${tag.match(/^<([\w:.-]+)/)?.[1]}>`);
    if (start < end && closing) this.insert(tag, closing);
    else this.insert(tag, "", [end, end]);
  }

  async dismiss(finding = this.segment.translation.findings[0]) {
    if (finding) await this.session.change("dismiss", { number: this.number, finding }, this.number);
    this.focus();
  }

  settle(number, keepsMine) {
    this.session.settle(number, keepsMine);
    this.goTo(number);
  }

  async revert(stack) {
    const number = await this.session.revert(stack);
    if (!this.session.unsaved.has(this.number)) this.goTo(number ?? this.number);
  }
}
