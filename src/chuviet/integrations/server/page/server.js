// Asking the server.

const PROBLEMS = { 413: "tooLong", 503: "busy" };

/** Questions of which only the latest matters: a new one withdraws the one before, however far it got. */
export class Channel {
  #route;
  #onProblem;
  #latest = new AbortController();

  /** `onProblem` gets the name of a phrase that says what went wrong. */
  constructor(route, onProblem) {
    this.#route = route;
    this.#onProblem = onProblem;
  }

  withdraw() {
    this.#latest.abort();
  }

  /** The answer, or null if the question failed or was withdrawn. It is sent after `delay` milliseconds. */
  async ask(text, options = {}, delay = 0) {
    this.withdraw();
    const { signal } = (this.#latest = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, delay));
    let response;
    try {
      response = await fetch(this.#route, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        // Half of a surrogate pair is refused. Its replacement has the same length, so offsets hold.
        body: JSON.stringify({ text: text.replace(/\p{Surrogate}/gu, "\ufffd"), ...options }),
        signal,
      });
      const answer = await response.json();
      if (response.ok && !signal.aborted) return answer;
    } catch {
      // Withdrawn, or reported below.
    }
    if (!signal.aborted) this.#onProblem(PROBLEMS[response?.status] ?? "failed");
    return null;
  }
}

/** The server counts code points, and JavaScript counts UTF-16 units. */
export function inUnits(text, spans) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return spans.map((span) => ({ ...span, start: offsets[span.start], end: offsets[span.end] }));
}
