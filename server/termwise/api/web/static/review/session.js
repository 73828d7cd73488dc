// One job's segments, kept in step with the server. What was typed is held until it is stored.

import { call } from "../api.js";

const SAVE_AFTER = 350;

export class Session {
  job;
  segments = new Map();
  /** Why the last exchange with the server failed. */
  failure = "";
  onChange = () => {};
  onRefusal = () => {};
  #version = 0;
  #queue = Promise.resolve();
  #timer;

  constructor(id) {
    this.id = id;
    const held = JSON.parse(sessionStorage[`job ${id}`] ?? "{}");
    /** By number: { target, version, confirms }, and `conflict` or `refusal` if it cannot be stored. */
    this.unsaved = new Map(held.unsaved);
    this.steps = held.steps ?? { undo: [], redo: [] };
  }

  #hold() {
    sessionStorage[`job ${this.id}`] = JSON.stringify({ unsaved: [...this.unsaved], steps: this.steps });
  }

  #post(path, json) {
    return call("POST", `documents/${this.id}/${path}`, { json, anywhere: true });
  }

  /** One exchange at a time, so that an old answer never follows a newer one. */
  #inTurn(action) {
    const result = this.#queue.then(action);
    this.#queue = result.catch(() => {});
    return result;
  }

  target(number) {
    return this.unsaved.get(number)?.target ?? this.segments.get(number).translation.target;
  }

  state(number) {
    const edit = this.unsaved.get(number);
    return edit ? (edit.conflict ? "conflict" : edit.confirms ? "confirmed" : "edited") : this.segments.get(number).state;
  }

  /** `version` is that of the text which the user saw. */
  edit(number, target, version, confirms = false) {
    const { conflict, version: earlier } = this.unsaved.get(number) ?? {};
    this.unsaved.set(number, { target, version: earlier ?? version, confirms, conflict });
    this.#hold();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), confirms ? 0 : SAVE_AFTER);
  }

  settle(number, keepsMine) {
    const { target, confirms } = this.unsaved.get(number);
    this.unsaved.delete(number);
    if (keepsMine) this.edit(number, target, this.segments.get(number).version, confirms);
    this.#hold();
    this.onChange([number]);
  }

  async #pull() {
    const changed = [];
    for (let isMore = true; isMore; ) {
      const { job, segments } = await call("GET", `documents/${this.id}/segments`, { query: { since: this.#version }, anywhere: true });
      this.job = job;
      for (const segment of segments) {
        this.segments.set(segment.number, segment);
        changed.push(segment.number);
        this.#version = segment.version;
      }
      isMore = segments.length > 0;
    }
    return changed;
  }

  #record(stack, step, number) {
    if (step.id) this.steps[stack] = [...this.steps[stack].slice(-199), { id: step.id, number }];
    this.#hold();
  }

  async #save(number, edit) {
    try {
      const step = await this.#post("segments", { edits: [{ number, ...edit }] });
      this.unsaved.get(number).version = step.id;
      this.steps.redo = [];
      this.#record("undo", step, number);
      return true;
    } catch (error) {
      const now = this.unsaved.get(number);
      if (error.status === 409) now.conflict = true;
      else if (error.status !== 400) throw error;
      else if (edit.confirms) now.confirms = false;
      else edit.refusal = error.message;
      this.onRefusal(number, error.message);
    }
  }

  async #exchange() {
    const sent = [...this.unsaved].filter(([, edit]) => !edit.conflict && !edit.refusal);
    const saved = [];
    let changed = [];
    try {
      for (const [number, edit] of sent) if (await this.#save(number, edit)) saved.push([number, edit]);
      changed = await this.#pull();
      for (const [number, edit] of saved) if (this.unsaved.get(number) === edit) this.unsaved.delete(number);
      this.failure = "";
    } catch (error) {
      this.failure = error.message;
      if (!this.job) throw error;
      changed = this.segments.keys(); // some may have come before the failure
    }
    this.#hold();
    this.onChange([...changed, ...sent.map(([number]) => number)]);
  }

  sync() {
    return this.#inTurn(() => this.#exchange());
  }

  /** Runs `action` once all that was typed is stored. */
  afterSaving(action = () => {}) {
    return this.#inTurn(async () => {
      await this.#exchange();
      const [number] = this.unsaved.keys();
      if (number) throw new Error(`Segment ${number} is not saved yet. ${this.failure}`);
      const result = await action();
      await this.#exchange();
      return result;
    });
  }

  change(path, json, number) {
    return this.afterSaving(async () => {
      const step = await this.#post(path, json);
      this.steps.redo = [];
      this.#record("undo", step, number);
      return step;
    });
  }

  /** Gives the number of the segment at which the step was made. */
  revert(stack) {
    return this.afterSaving(async () => {
      const last = this.steps[stack].at(-1);
      if (!last) throw new Error(`There is nothing to ${stack}.`);
      const step = await this.#post("undo", { step: last.id }).catch((error) => {
        if (error.status < 500) this.steps[stack].pop();
        throw error;
      });
      this.steps[stack].pop();
      this.#record(stack === "undo" ? "redo" : "undo", step, last.number);
      return last.number;
    });
  }
}
