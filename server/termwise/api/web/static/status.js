// The model's state, and what to enter in each CAT tool.

import { call, context } from "./api.js";
import { badge, button, card, el, fill, poll, table, toast } from "./dom.js";

export const STATES = {
  ready: "Ready",
  loading: "Loading the model",
  downloading: "Fetching the model",
  failed: "The model failed",
  gone: "No server",
  locked: "Signed out",
};

export async function status(app) {
  const model = el("div.stack");

  // Its failure shows with the next update.
  const retry = el("div.row", button("Try again", () => call("POST", "status", { anywhere: true }).catch(() => {})));

  async function update() {
    const now = await call("GET", "status", { anywhere: true });
    const fetched = now.downloaded > 0 && `${Math.round(now.downloaded / 1e6).toLocaleString("en")} MB so far`;
    const line = el("p.row", badge(now.state, STATES[now.state]), el("b", now.model), el("span.soft", now.engine && `on ${now.engine}`, fetched));
    fill(model, line, now.notice && el("p.soft", now.notice), now.failure && el("p.error", now.failure));
    retry.hidden = now.state !== "failed";
  }

  await update();
  poll(model, 1000, update);
  return [card("Model", model, retry), el("div.columns.wide", tools(app).map(toolCard))];
}

function tools(app) {
  const grpc = `${location.hostname}:${app.grpc_port}`;
  const token = app.demands_token ? sessionStorage.token : "";
  const key = (profile) => (context.profile ? `${token}@${profile}` : token || "local");
  const tag = encodeURIComponent(context.profile);
  const wordfast = `${location.origin}/MTRestService/TranslatePost?tokenCode=${encodeURIComponent(token) || 0}&input={ss}&srcLangCode=${context.from || "en"}&trgLangCode=${context.to || "de"}&modelTag=${tag}`;
  const port = location.port || (location.protocol === "https:" ? "443" : "80");
  const start = ["termwise serve", context.profile && `-p ${quoted(context.profile)}`, port !== "8500" && `--http ${location.hostname}:${port}`];
  return [
    ["OmegaT", "The plugin uses each project’s own glossaries and memories.", { Install: "termwise plugin install omegat", Address: grpc, Token: token }],
    ["Trados Studio", "Install the OPUS-CAT plugin, and add it as a translation provider.", { Host: location.hostname, Port: port, "Model tag": context.profile }],
    ["memoQ", "Install the OPUS-CAT plugin. It names no profile, so start the server with one.", { Port: port, Start: start.filter(Boolean).join(" ") }],
    ["Wordfast", "In the preferences, under Machine Translation, enable Custom MT.", { URL: wordfast, "JSON key": "translation" }],
    ["Weblate", "Install the package termwise-weblate. It sends the project’s glossary.", { Class: "termwise_weblate.machinery.Termwise", Address: grpc, Profile: context.profile, Token: token }],
    ["LibreOffice, and other DeepL clients", "In LibreOffice: Options, Languages and Locales, DeepL Server.", { "API URL": `${location.origin}/v2/translate`, Key: key(tag) }],
    ["LibreTranslate clients", "", { URL: location.origin, "API key": key(context.profile) }],
  ];
}

/** Double quotes work in every shell, unless the name has a sign that one of them acts on. */
function quoted(name) {
  if (/^[\p{L}\d_.-]+$/u.test(name)) return name;
  return /["$`\\!%]/.test(name) ? `'${name.replaceAll("'", "'\\''")}'` : `"${name}"`;
}

function toolCard([name, note, settings]) {
  const copier = (value) => async () => {
    await navigator.clipboard.writeText(value);
    toast("Copied");
  };
  const rows = Object.entries(settings).filter(([, value]) => value);
  const settingsTable = table([], rows.map(([label, value]) => [el("span.soft", label), el("code", sessionStorage.token ? value.replaceAll(sessionStorage.token, "••••••") : value), button("Copy", copier(value))]));
  return card(name, note && el("p.soft", note), settingsTable);
}
