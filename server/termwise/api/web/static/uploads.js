// Files on their way to the server. They show on every tab, each with the profile that it is for.

import { address, authorization, context, NO_ANSWER } from "./api.js";
import { button, el, fill } from "./dom.js";

let running = 0;
addEventListener("beforeunload", (event) => running && event.preventDefault());

/** Sends them in turn, to the profile that is chosen now. Gives the answers that came. */
export async function upload(path, files, query = {}) {
  const own = { ...context, ...query };
  const lines = files.map((file) => line(file, own.profile));
  const answers = [];
  running++;
  for (const [index, file] of files.entries()) {
    const { element, progress, note, cancel, signal } = lines[index];
    try {
      answers.push(await send(address(path, { ...own, name: file.name }), file, signal, (share) => {
        note.textContent = share < 1 ? `${Math.floor(share * 100)}%` : "Reading…";
        if (share < 1) progress.value = share;
        else progress.removeAttribute("value");
        cancel.hidden = share >= 1;
      }));
      element.remove();
      dispatchEvent(new Event("uploaded"));
    } catch (error) {
      const close = button("Close", () => element.remove());
      fill(element, el("div.row", el("p.error.grow", { role: "alert" }, error.message), close));
    }
  }
  running--;
  return answers;
}

function line(file, profile) {
  const stop = new AbortController();
  const [progress, note] = [el("progress", { value: 0, "aria-label": `Upload of ${file.name}` }), el("span.soft", "Waiting")];
  const cancel = button("Cancel", () => {
    stop.abort();
    element.remove();
  });
  const name = el("span.grow", el("bdi.term", file.name), profile && [" for ", el("bdi", profile)]);
  const element = el("div.card", el("div.row", name, note, cancel), progress);
  document.getElementById("uploads").append(element);
  return { element, progress, note, cancel, signal: stop.signal };
}

/** Only XMLHttpRequest tells how much has been sent. */
function send(url, file, signal, onProgress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", url);
    request.setRequestHeader("Authorization", authorization());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject(new Error(request.response?.error ?? request.statusText)));
    request.onerror = request.onabort = () => reject(new Error(`${file.name} was not sent. ${NO_ANSWER}`));
    signal.onabort = () => request.abort();
    request.send(file);
  });
}
