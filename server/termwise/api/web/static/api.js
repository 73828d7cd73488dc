// Calls to the server, each in the chosen profile and languages.

export const context = { profile: "", from: "", to: "" };

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const NO_ANSWER = "The server does not answer. Is “termwise serve” running?";
export const authorization = () => `Bearer ${sessionStorage.token ?? ""}`;
export const address = (path, query) => `api/${path}?${new URLSearchParams(Object.entries(query).flatMap(([name, own]) => [own].flat().map((value) => [name, value])))}`;

export async function request(method, path, { query, json, signal, keepalive, anywhere } = {}) {
  const headers = { Authorization: authorization() };
  if (json) headers["Content-Type"] = "application/json";
  const options = { method, headers, signal, keepalive, body: JSON.stringify(json) };
  const response = await fetch(address(path, { ...(anywhere ? {} : context), ...query }), options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(NO_ANSWER);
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

export async function download(path, name, options) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request("GET", path, options)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
