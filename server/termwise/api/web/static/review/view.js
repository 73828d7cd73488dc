// The review of one job: source beside target, as in a CAT tool.

import { downloads, progressText } from "../documents.js";
import { button, count, el, fill, listen, onLeave, poll, toast } from "../dom.js";
import { languageName } from "../languages.js";
import { Desk } from "./desk.js";
import { Filters } from "./filters.js";
import { keyHandler, keyList } from "./keys.js";
import { concordance, newTerm } from "./lookups.js";
import { Panel } from "./panel.js";
import { Session } from "./session.js";

export async function review(app, id) {
  const session = new Session(id);
  await session.sync();
  const { job } = session;
  const desk = new Desk(session);
  const [panel, filters] = [new Panel(desk), new Filters(session, relist, replace)];
  const [lookUp, term] = [concordance(desk), newTerm(desk)];
  const files = downloads(job, () => session.afterSaving());
  const addsTerms = job.profile && !app.is_limited;
  const [progress, counts, saving, listed] = [el("progress", { "aria-label": "Confirmed" }), el("span.soft.grow"), el("span", { id: "saving" }), el("span")];

  function list() {
    desk.wanted = filters.wanted;
    desk.grid.list(filters.numbers());
    const { length } = desk.grid.numbers;
    listed.textContent = length < session.segments.size ? `${length.toLocaleString("en")} listed` : "";
  }

  function relist() {
    list();
    desk.goTo(desk.grid.numbers.includes(desk.number) && !filters.show.value.endsWith("first") ? desk.number : desk.grid.numbers[0], { focuses: false });
  }

  async function replace(asked) {
    const { numbers } = desk.grid;
    const { changed } = numbers.length ? await session.change("replace", { ...asked, numbers }, desk.number) : { changed: 0 };
    toast(`Replaced in ${count(changed, "segment")}.`);
  }

  function showState() {
    const now = session.job;
    const stuck = [...session.unsaved].find(([, edit]) => edit.conflict || edit.refusal)?.[0];
    const isBad = stuck || session.failure;
    const state = stuck ? `Segment ${stuck} is not saved` : session.failure ? (session.unsaved.size ? "Not saved yet. " : "") + session.failure : session.unsaved.size ? "Saving…" : "Saved";
    if (saving.textContent !== state) fill(saving, stuck ? button(state, () => desk.goTo(stuck), ".small.danger") : state).className = isBad ? "error" : "soft";
    Object.assign(progress, { max: session.segments.size || 1, value: now.confirmed });
    const drafted = now.state === "done" ? `${now.flawed} with findings` : `${now.state === "running" ? "drafting" : "drafting has stopped"}: ${progressText({ ...now, confirmed: 0, kept: 0 })}`;
    counts.textContent = `${now.confirmed.toLocaleString("en")} of ${session.segments.size.toLocaleString("en")} confirmed · ${drafted}`;
    panel.show();
  }

  const step = (key) => {
    const isUp = key.endsWith("Up");
    if (key.length <= 4 && desk.isEditable && !desk.editor.isAtEdge(isUp)) return false;
    desk.move(isUp ? -1 : 1);
  };
  const select = (input) => [input.focus(), input.select()];
  const commands = [
    [["Enter", "Ctrl+Enter"], "Confirm and go on", () => desk.confirm()],
    [["Up", "Down", "Ctrl+Up", "Ctrl+Down"], "Another segment", step],
    [["Ctrl+Home", "Ctrl+End"], "First or last segment", (key) => desk.goTo(desk.grid.numbers.at(key.endsWith("Home") ? 0 : -1))],
    [["F8", "Shift+F8"], "Next or previous finding", (key) => desk.nextFinding(key === "F8" ? 1 : -1)],
    [["Ctrl+D"], "Dismiss the first finding", () => desk.dismiss()],
    [["F9", "Ctrl+,"], "Insert the next tag", () => desk.insertTag()],
    [[..."123456789"].map((n) => `Ctrl+${n}`), "Insert a term or a match", (key) => panel.offers[key.at(-1) - 1]?.()],
    [["Ctrl+I"], "Copy the source", () => desk.overwrite(desk.segment.translation.source)],
    [["F3", "Ctrl+K"], "Concordance", lookUp.open],
    addsTerms && [["Ctrl+E"], "Add a term", term.open],
    [["Ctrl+F", "Ctrl+H"], "Find, replace", (key) => select(key === "Ctrl+H" && filters.find.value ? filters.replacement : filters.find)],
    [["Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z"], "Undo, redo", (key) => desk.revert(key === "Ctrl+Z" ? "undo" : "redo")],
    [["Ctrl+S"], "Download", () => files[0].click()],
    [["Escape"], "Back to the segment", () => desk.focus()],
  ].filter(Boolean);

  files[0].classList.add("primary");
  const about = el("span.soft", job.profile ? el("bdi", job.profile) : "No profile, so nothing enters a memory");
  const head = el("div.row", el("h1", el("bdi", job.name)), about, progress, counts, saving, files);
  const tools = [button("Confirm", () => desk.confirm()), button("Next finding", () => desk.nextFinding(1)), button("Undo", () => desk.revert("undo")), addsTerms && button("Add a term", term.open)];
  const columns = el("div.line.heading", el("div"), el("div", languageName(app, job.source_language)), el("div", listed), el("div", languageName(app, job.target_language)));
  const aside = el("aside.stack", term.element, panel.element, lookUp.element, keyList(commands));
  const element = el("div.review", head, el("div.row", tools, filters.controls), el("div.desk", el("div.sheet", columns, desk.grid.element), aside));

  desk.onChange = showState;
  desk.onHidden = () => [filters.clear(), list()];
  session.onChange = (numbers) => desk.refresh(numbers);
  session.onRefusal = (_, message) => toast(message, true);
  filters.find.onkeydown = (event) => void (event.key === "Enter" && [event.preventDefault(), event.stopPropagation(), desk.focus()]);
  listen(element, "keydown", keyHandler(commands));
  listen(element, "selectionchange", () => desk.noteSelection(), document);
  listen(element, "beforeunload", (event) => session.unsaved.size && event.preventDefault());
  onLeave(element, () => session.sync());
  poll(element, 1000, () => session.sync());
  list();
  const firstOpen = desk.grid.numbers.find((number) => !["confirmed", "locked"].includes(session.state(number)));
  element.onShown = () => desk.goTo(Number(sessionStorage[`place ${id}`]) || firstOpen || desk.grid.numbers[0]);
  return element;
}
