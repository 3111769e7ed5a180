// Calls the JSON API. Of the calls made through one Latest, only the newest is ever heard.

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export async function post(route, body, { signal, token }) {
  const headers = { "Content-Type": typeof body === "string" ? "text/plain" : "application/json" };
  if (/^[ -~]+$/.test(token)) headers.Authorization = `Bearer ${token}`;
  let response, content;
  try {
    response = await fetch(route, { method: "POST", headers, signal, body: typeof body === "string" ? body : JSON.stringify(body) });
    content = await response.json();
  } catch {
    throw new ApiError("UNAVAILABLE", "the server cannot be reached");
  }
  if (!response.ok) throw new ApiError(content.error?.code, content.error?.message ?? response.statusText);
  return content;
}

export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  async run(work, succeeded, failed) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    let answer;
    try {
      answer = await work(signal);
    } catch (error) {
      if (!signal.aborted) failed(error);
      return;
    }
    if (!signal.aborted) succeeded(answer);
  }
}
