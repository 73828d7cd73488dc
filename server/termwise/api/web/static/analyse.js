// Words by match band, for a quote.

import { context } from "./api.js";
import { card, dropZone, el, fill, table } from "./dom.js";
import { askForLanguages } from "./languages.js";
import { upload } from "./uploads.js";

const BANDS = { context: "Context", repetition: "Repetitions", exact: "100%", from_95: "95–99%", from_85: "85–94%", from_75: "75–84%", new: "New" };
const COLUMNS = ["Segments", "Words", ...Object.values(BANDS)];
/** The last result of each profile, which may come while another tab is shown. */
const results = new Map();

export function analyse(app) {
  const languages = askForLanguages(app);
  const output = el("div");
  const { profile } = context;

  async function count(files) {
    // As one body, since repetitions count across the files.
    const all = new File(files, files.length > 1 ? `${files.length} files` : files[0].name);
    const query = { ...(languages ? {} : { from: "", to: "" }), names: files.map((file) => file.name), sizes: files.map((file) => file.size) };
    const [counted] = await upload("analysis", [all], query);
    if (counted) fill(output, results.set(profile, counts(counted)).get(profile));
  }

  const note = el("p.soft", "Drop in all files of a job together, so that repetitions count across them. Nothing is translated or stored.");
  return [card("Count words for a quote", languages, note, dropZone("files to analyse", app.suffixes, count)), fill(output, results.get(profile))];
}

function counts(files) {
  const good = files.filter((file) => !file.error);
  const figures = good.map((file) => [file.segments, file.words, ...Object.keys(BANDS).map((band) => file.bands[band])]);
  const total = COLUMNS.map((_, column) => figures.reduce((sum, own) => sum + own[column], 0));
  const line = (name, own, kind) => [el("bdi.term", name), ...own.map((figure, column) => el(kind, { "data-column": COLUMNS[column] }, figure.toLocaleString("en")))];
  const rows = [...good.map((file, n) => line(file.file, figures[n], "span")), line("Total", total, "b")];
  const words = (key, text) => {
    const sum = good.reduce((own, file) => own + file[key], 0);
    return sum > 0 && el("p.soft", `${text}: ${sum.toLocaleString("en")}`);
  };
  const notes = [
    good.some((file) => file.counts_characters) && el("p.soft", "In scripts without spaces, each character counts as a word."),
    words("translated", "Words that the files have already translated"),
    words("locked", "Locked words, which are not counted"),
  ];
  const errors = files.filter((file) => file.error).map((file) => el("p.error", { role: "alert" }, file.error));
  return card("Words", good.length > 0 && el("div.figures", table(["File", ...COLUMNS], rows)), notes, errors);
}
