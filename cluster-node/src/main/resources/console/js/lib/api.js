// Asks the node that served the page. Addresses are relative, so that a proxy may add a prefix.

const TIMEOUT_MILLIS = 6000;

/** A request that failed, with a sentence for the reader. `status` is 0 if nothing answered. */
class ApiError extends Error {
  constructor(status, sentence) {
    super(sentence);
    this.status = status;
  }
}

/** An offset has 64 bits, and a Number 53. Beyond those it becomes a BigInt. */
function exactly(_name, value, context) {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(context?.source)
    ? BigInt(context.source)
    : value;
}

/** The reviver makes parsing several times slower, so it runs only where it could matter. */
function parse(text) {
  return /:-?\d{16}/.test(text) ? JSON.parse(text, exactly) : JSON.parse(text);
}

export async function get(endpoint, parameters = {}) {
  let response;
  let text;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MILLIS);
    response = await fetch(`api/${endpoint}?${new URLSearchParams(parameters)}`, { signal });
    text = await response.text();
  } catch {
    throw new ApiError(0, "The node that serves this console does not answer.");
  }
  if (!response.ok) {
    const isSentence = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new ApiError(
      response.status,
      isSentence ? text.trim() : `The request failed with status ${response.status}.`,
    );
  }
  return parse(text);
}
