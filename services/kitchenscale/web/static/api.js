// Calls the JSON API, and keeps asking while the services are away.

const PASSING_FAULTS = ["UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED", "CANCELLED"];
const RETRY_PAUSES = [500, 1000, 2000, 4000]; // ms; the last one repeats
const PATIENCE = 130_000; // ms; longer than any of the gateway's own deadlines

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
    this.passes = PASSING_FAULTS.includes(code);
  }
}

/** The token is kept in memory only. `onRefused` is called when the server wants another. */
export const access = { token: "", needed: false, onRefused() {} };

/** With no body, a GET. Text and files are sent as they are, and anything else as JSON. */
export async function call(route, body, signal) {
  const isJson = body?.constructor === Object;
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  if (/^[ -~]+$/.test(access.token)) headers.Authorization = `Bearer ${access.token}`;
  let response, content;
  try {
    response = await fetch(route, {
      method: body === undefined ? "GET" : "POST",
      headers,
      body: isJson ? JSON.stringify(body) : body,
      signal: AbortSignal.any([AbortSignal.timeout(PATIENCE), signal].filter(Boolean)),
    });
    content = await response.json();
  } catch {
    throw new ApiError("UNAVAILABLE", "the server cannot be reached");
  }
  if (response.ok) return content;
  if (response.status === 401) {
    access.needed = true;
    access.onRefused();
  }
  throw new ApiError(content.error?.code ?? "UNAVAILABLE", content.error?.message ?? response.statusText);
}

const remembered = new Map();

/** For what does not change while the page is open. A failure is not remembered. */
export async function getOnce(route) {
  if (!remembered.has(route)) remembered.set(route, await call(route));
  return remembered.get(route);
}

/** One question at a time: a new one silences the last. It is asked again by itself after a fault that passes. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  async run({ ask, answered, failed, pause = 0 }) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    for (let attempt = 0; ; attempt++) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (signal.aborted) return;
      const { answer, error } = await ask(signal).then((answer) => ({ answer }), (error) => ({ error }));
      if (signal.aborted) return;
      if (!error) return answered(answer);
      if (!(error instanceof ApiError)) throw error;
      failed(error);
      if (!error.passes) return;
      pause = RETRY_PAUSES[attempt] ?? RETRY_PAUSES.at(-1);
    }
  }
}
