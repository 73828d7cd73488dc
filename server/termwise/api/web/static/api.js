// Calls to the server, each in the chosen profile and languages.

export const context = { profile: "", from: "", to: "" };

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(method, path, { query, json, body, signal, anywhere } = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.token ?? ""}` };
  if (json) headers["Content-Type"] = "application/json";
  const parameters = new URLSearchParams({ ...(anywhere ? {} : context), ...query });
  const options = { method, headers, signal, body: json ? JSON.stringify(json) : body };
  const response = await fetch(`api/${path}?${parameters}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is “termwise serve” running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(error, response.status);
}

export const call = async (...asked) => (await request(...asked)).json();

export async function* events(...asked) {
  const reader = (await request(...asked)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

export async function download(path, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request("GET", path)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
