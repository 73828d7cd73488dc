// Every element is made here. Strings only ever become text nodes.

export function el(description, ...content) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (content[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(content.shift())) {
      if (name.startsWith("on") || name === "value") element[name] = value;
      else if (value !== false) element.setAttribute(name, value === true ? "" : value);
    }
  }
  return fill(element, ...content);
}

export function fill(element, ...content) {
  element.replaceChildren(...content.flat(Infinity).filter((part) => part || part === 0));
  return element;
}

const directions = new Map();

/** By the language, since an Arabic sentence may well begin with a Latin name. */
function direction(lang) {
  if (!directions.has(lang)) {
    try {
      const locale = new Intl.Locale(lang);
      directions.set(lang, (locale.getTextInfo?.() ?? locale.textInfo).direction);
    } catch {
      directions.set(lang, "auto");
    }
  }
  return directions.get(lang);
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const badge = (state, text = state) => el(`span.badge.${state}`, text);
export const inLanguage = (description, lang, ...content) => el(description, { lang, dir: direction(lang) }, content);
export const card = (title, ...content) => el("section.card", title && el("h2", title), content);
export const field = (label, control, extra = "") => el(`label.field${extra}`, label, control);

export function table(headings, rows) {
  const head = el("tr", headings.map((heading) => el("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => el("tr", cells.map((cell) => el("td", cell))));
  return el("div.scroll", el("table", el("thead", head), el("tbody", body)));
}

export function select(name, choices, value) {
  const element = el("select", { name }, choices.map(([own, label]) => el("option", { value: own }, label)));
  element.value = value;
  return element;
}

let toastTimer;

export function toast(message, isError = false) {
  const element = document.getElementById("toast");
  element.className = isError ? "error" : "";
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), isError ? 12000 : 3500);
}

/** A handler whose failure is told, and which cannot run twice at once. */
export function guarded(action) {
  let isRunning = false;
  return async (event) => {
    event?.preventDefault();
    if (isRunning) return;
    isRunning = true;
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, true);
    } finally {
      isRunning = false;
    }
  };
}

export const button = (label, action, kind = "") => el(`button${kind}`, { type: "button", onclick: guarded(action) }, label);

export function form(description, onSubmit, ...content) {
  const submit = guarded((event) => onSubmit(Object.fromEntries(new FormData(event.target))));
  return el(description, { onsubmit: submit }, content);
}

/** `formats` is a sentence, or the suffixes to offer. */
export function dropZone(what, formats, onFiles) {
  const accept = Array.isArray(formats) && formats.join(",");
  const input = el("input", { type: "file", multiple: true, accept, "aria-label": `Add ${what}` });
  const zone = el("label.drop", input, `Drop ${what} here, or `, el("b", "choose files"), el("small", accept ? formats.join(" ") : formats));
  const take = (files) => guarded(() => onFiles(files))();
  input.onchange = () => {
    take([...input.files]);
    input.value = "";
  };
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    take([...event.dataTransfer.files]);
  };
  return zone;
}

/** Listens to the window for as long as `element` is on the page. */
export function listen(element, name, action, target = window) {
  const own = (event) => element.isConnected && action(event);
  target.addEventListener(name, own);
  leavers.set(() => target.removeEventListener(name, own), element);
}

const leavers = new Map();

/** Runs `action` when `element` has been replaced, or the page is closed. */
export function onLeave(element, action) {
  listen(element, "pagehide", action);
  leavers.set(action, element);
}

export function show(view, content) {
  const shown = [...leavers].filter(([, element]) => element.isConnected);
  fill(view, content);
  for (const [action] of shown) {
    leavers.delete(action);
    action();
  }
  view.firstChild?.onShown?.();
  view.querySelector("[autofocus]")?.focus();
}

/** Runs `action` now and then, for as long as `element` is on the page. */
export function poll(element, milliseconds, action) {
  const again = async () => {
    if (!element.isConnected) return;
    await action().catch(() => {}); // the header tells when the server is gone
    setTimeout(again, milliseconds);
  };
  setTimeout(again, milliseconds);
}
