// Requests to the scorekeeper. Each gives the answer's JSON, or throws a sentence.

const TIMEOUT_MS = 10000;
const UPLOAD_TIMEOUT_MS = 60000;

class ApiError extends Error {
  /** `status` is 0 when no answer came; `choices` are ways to go on, if the server gave any. */
  constructor(message, status, choices) {
    super(message);
    this.status = status;
    this.choices = choices;
  }
}

export async function request(path, options, timeout = TIMEOUT_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeout);
  let response;
  let text;
  try {
    response = await fetch(path, { ...options, signal: abort.signal });
    text = await response.text();
  } catch {
    throw new ApiError("The scorekeeper does not answer. Check the Wi-Fi.", 0);
  } finally {
    clearTimeout(timer);
  }
  const answer = text ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(answer.error, response.status, answer.choices);
  return answer;
}

export const get = (path) => request(path, { cache: "no-store" });

export const send = (method, path, body = {}) =>
  request(path, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const post = (path, body) => send("POST", path, body);

export const upload = (path, file) =>
  request(
    path,
    { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file },
    UPLOAD_TIMEOUT_MS,
  );
