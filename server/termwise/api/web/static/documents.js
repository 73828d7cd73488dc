// Whole documents. The jobs are the server's, so a reload finds them again.

import { call, context, download } from "./api.js";
import { badge, button, card, count, dropZone, el, fill, poll } from "./dom.js";
import { askForLanguages } from "./languages.js";

export async function documents(app) {
  const list = el("div.stack");
  const shown = new Map();
  const nothing = el("p.empty", "No documents yet. They stay here until you remove them or stop the server.");

  async function update() {
    const jobs = await call("GET", "documents", { anywhere: true });
    for (const job of jobs) {
      // An element is made anew only with its state, or it would lose the keyboard's focus.
      if (shown.get(job.id)?.state !== job.state) shown.set(job.id, jobCard(job, update));
      shown.get(job.id).advance(job);
    }
    const wanted = jobs.length ? jobs.map((job) => shown.get(job.id).element) : [nothing];
    if (wanted.length !== list.children.length || wanted.some((one, n) => one !== list.children[n])) fill(list, wanted);
  }

  async function start(files) {
    // A profile's languages are left to the server: those that a file states come first.
    const query = languages ? {} : { from: "", to: "" };
    for (const file of files) await call("POST", "documents", { query: { ...query, name: file.name }, body: file });
    await update();
  }

  const languages = askForLanguages(app);
  await update();
  poll(list, 700, update);
  const formats = "Word, PowerPoint, Excel, XLIFF, SDLXLIFF, MQXLIFF, PO, HTML, Markdown, SRT, text";
  const title = context.profile ? ["Translate with ", el("bdi", context.profile)] : "Translate documents";
  return [card(title, languages, dropZone("documents", formats, start)), list];
}

function jobCard(job, update) {
  const progress = el("progress", { "aria-label": "Progress" });
  const line = el(job.state === "failed" ? "p.error" : "p.soft", job.error);
  const fetcher = (label, part, name, kind) => button(label, () => download(`documents/${job.id}/${part}`, name), kind);
  const results = job.state === "done" && [
    fetcher("Download", "file", job.output, ".primary"),
    fetcher("Report", "report", `${job.output}.report.html`),
    fetcher("TMX", "tmx", `${job.output}.tmx`),
  ];
  const end = button(job.state === "running" ? "Cancel" : "Remove", async () => {
    await call("DELETE", `documents/${job.id}`, { anywhere: true });
    await update();
  });
  const head = el("div.row", el("bdi.term", job.name), badge(job.state), el("bdi.soft.grow", job.profile), results, end);

  function advance({ state, done, total, seconds_left, segments, flawed, kept }) {
    if (state === "done") {
      line.textContent = `${count(segments, "segment")}, ${flawed} with findings${kept ? `; ${kept} left alone (translated or locked)` : ""}`;
    } else if (state === "cancelled") {
      line.textContent = "Drop it in again to go on where it stopped.";
    } else if (state === "running") {
      if (total) Object.assign(progress, { max: total, value: done });
      const left = seconds_left < 90 ? count(Math.ceil(seconds_left), "second") : count(Math.round(seconds_left / 60), "minute");
      line.textContent = total ? `${done} of ${count(total, "segment")}${done > 4 ? `, about ${left} left` : ""}` : "Preparing…";
    }
  }

  return { state: job.state, advance, element: card("", head, job.state === "running" && progress, line) };
}
