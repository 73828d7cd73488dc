// The frame: the chosen profile, the model's state, and which view is shown.

import { analyse } from "./analyse.js";
import { call, context } from "./api.js";
import { documents } from "./documents.js";
import { button, card, el, field, fill, form, poll, select, show } from "./dom.js";
import { mining } from "./mining.js";
import { profile } from "./profile.js";
import { review } from "./review/view.js";
import { STATES, status } from "./status.js";
import { translate } from "./translate.js";

const VIEWS = { translate, analyse, documents, review, profile, mining, status };
const view = document.getElementById("view");
let turn = 0;

/** Asks the server again, and shows the view for `name`, or for the profile that was chosen last. */
async function refresh(name = localStorage.profile) {
  const own = ++turn;
  try {
    const start = await call("GET", "start", { anywhere: true });
    if (own !== turn) return;
    const [asked, id] = location.hash.slice(1).split("/");
    const page = Object.hasOwn(VIEWS, asked) ? asked : "translate";
    const app = { ...start, chosen: choose(start, name), refresh };
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${page === "review" ? "documents" : page}` ? "page" : null;
    const content = await VIEWS[page](app, encodeURIComponent(id));
    if (own === turn) show(view, content);
  } catch (error) {
    if (own === turn) show(view, error.status === 401 ? signIn() : failure(error));
  }
}

function choose(start, name) {
  const named = (wanted) => start.profiles.find((one) => one.name === wanted);
  const hasOwnFiles = start.defaults.source_language && !start.defaults.profile;
  const fallback = named(start.defaults.profile) ?? (hasOwnFiles ? undefined : start.profiles[0]);
  const allowsNone = !start.is_limited && !start.defaults.profile;
  const chosen = name === "" && allowsNone ? undefined : (named(name) ?? fallback);
  const languages = chosen ?? start.defaults;
  // Until the new view has come, the old one's buttons would write into the new profile.
  if ((chosen?.name ?? "") !== context.profile) show(view, el("p.empty", "Loading…"));
  Object.assign(context, { profile: chosen?.name ?? "", from: languages.source_language ?? "", to: languages.target_language ?? "" });
  const choices = start.profiles.map((one) => [one.name, one.name]);
  if (allowsNone) choices.push(["", hasOwnFiles ? "The server’s own files" : "No profile"]);
  const picker = select("profile", choices, context.profile);
  picker.ariaLabel = "Profile";
  picker.onchange = async () => {
    await refresh((localStorage.profile = picker.value));
    document.querySelector("#context select").focus();
  };
  fill(document.getElementById("context"), picker);
  return chosen;
}

function signIn() {
  const input = el("input", { name: "token", type: "password", required: true, autocomplete: "off" });
  const enter = ({ token }) => {
    sessionStorage.token = token.trim();
    return refresh();
  };
  const note = sessionStorage.token ? el("p.error", "That token is not valid.") : el("p.soft", "This server asks for a token.");
  return card("Sign in", note, form("form.row.fields", enter, field("Token", input, ".grow"), el("button.primary", "Sign in")));
}

function failure(error) {
  return card("Something went wrong", el("p.error", { role: "alert" }, error.message), el("div.row", button("Try again", () => refresh())));
}

async function showState() {
  const light = document.getElementById("state");
  const { state } = await call("GET", "status", { anywhere: true }).catch((error) => ({ state: error.status ? "locked" : "gone" }));
  light.className = state === "gone" ? "failed" : state;
  light.textContent = STATES[state];
}

addEventListener("hashchange", () => refresh());
// A file dropped beside a drop zone must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
refresh();
showState();
poll(view, 2000, showState);
