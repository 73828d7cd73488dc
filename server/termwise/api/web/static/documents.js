// The stored documents. A row never moves while the pointer is over the list.

import { call, context, download } from "./api.js";
import { badge, button, card, count, dropZone, el, fill, onLeave, poll, toast } from "./dom.js";
import { askForLanguages } from "./languages.js";
import { upload } from "./uploads.js";

const UNDO_SECONDS = 15;
const removals = new Map();

export async function documents(app) {
  const list = el("div.stack");
  const shown = new Map();
  const nothing = el("p.empty", "No documents yet. They stay here until you remove them or their profile.");
  const afresh = el("input", { type: "checkbox" });

  async function update() {
    const jobs = await call("GET", "documents", { anywhere: true });
    for (const job of jobs.toReversed()) {
      if (!shown.has(job.id) && !removals.has(job.id)) {
        shown.set(job.id, jobCard(job, update));
        list[list.matches(":hover") ? "append" : "prepend"](shown.get(job.id).element);
      }
      shown.get(job.id)?.advance(job);
    }
    for (const [id, one] of shown) if (!jobs.some((job) => job.id === id)) one.showRemoved();
    nothing.hidden = shown.size > 0;
  }

  // A profile's languages are left to the server: those that a file states come first.
  const asked = () => (languages ? {} : { from: "", to: "" });
  const start = (files) => upload("documents", files, { ...asked(), retranslate: afresh.checked ? "yes" : "" });

  const languages = askForLanguages(app);
  await update();
  poll(list, 700, update);
  onLeave(list, () => removals.forEach((remove) => remove()));
  const title = context.profile ? ["Translate with ", el("bdi", context.profile)] : "Translate documents";
  const option = el("label.row.soft", afresh, "Replace the translations that a bilingual file already has");
  return [card(title, languages, dropZone("documents", app.suffixes, start), option), nothing, list];
}

export function progressText({ state, done, total, seconds_left, flawed, kept, confirmed, error }) {
  const left = seconds_left < 90 ? count(Math.ceil(seconds_left), "second") : count(Math.round(seconds_left / 60), "minute");
  const drafted = state === "done" ? count(total, "segment") : `${done.toLocaleString("en")} of ${count(total, "segment")}`;
  const more = [state === "running" && seconds_left > 0 && `about ${left} left`, `${flawed} with findings`, confirmed && `${confirmed} confirmed`];
  return error || [drafted, ...more.filter(Boolean)].join(", ") + (kept ? `; ${kept} left alone (translated or locked)` : "");
}

export function downloads(job, before = () => {}) {
  const fetcher = (label, part, name) => button(label, async () => {
    await before();
    await download(`documents/${job.id}/${part}`, name, { anywhere: true });
  });
  return [fetcher("Download", "file", job.output), fetcher("Report", "report", `${job.output}.report.html`), fetcher("TMX", "tmx", `${job.output}.tmx`)];
}

function jobCard(job, update) {
  const [progress, line, state, undo] = [el("progress", { "aria-label": "Progress" }), el("p.status"), el("span"), el("span")];
  const pause = button("", async () => {
    await call("POST", `documents/${job.id}/${job.state === "running" ? "stop" : "resume"}`, { anywhere: true });
    await update();
  }, ".pause");
  const actions = el("div.row", pause, el("a.button.primary", { href: `#review/${job.id}` }, "Review"), downloads(job), button("Remove", removeSoon));
  const head = el("div.row", el("div.row.grow.title", el("bdi.term", job.name), state, undo, el("bdi.soft", job.profile)), actions);
  const element = card("", head, progress, line);

  function showRemoved() {
    element.classList.add("removed");
    actions.inert = true;
    fill(state, badge("removed"));
    if (!removals.has(job.id)) fill(undo);
  }

  function removeSoon() {
    const keep = () => {
      clearTimeout(timer);
      removals.delete(job.id);
      fill(undo);
    };
    const remove = () => {
      clearTimeout(timer);
      fill(undo);
      call("DELETE", `documents/${job.id}`, { anywhere: true, keepalive: true }).catch((error) => toast(error.message, true)).finally(keep);
    };
    const timer = setTimeout(remove, UNDO_SECONDS * 1000);
    removals.set(job.id, remove);
    showRemoved();
    fill(undo, button("Undo", () => [keep(), advance(job)], ".small")).firstChild.focus();
  }

  function advance(now) {
    job = now;
    if (removals.has(job.id)) return;
    element.classList.remove("removed");
    actions.inert = false;
    fill(state, badge(job.state, job.state === "cancelled" ? "stopped" : job.state));
    pause.textContent = job.state === "running" ? "Stop" : "Go on";
    pause.classList.toggle("unseen", job.state === "done");
    Object.assign(progress, { max: job.total || 1, value: job.total ? job.done : 1 });
    line.classList.toggle("error", job.state === "failed");
    line.textContent = progressText(job);
  }

  return { advance, showRemoved, element };
}
