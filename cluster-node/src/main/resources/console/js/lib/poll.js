// Repeats a step, never two at once, until a signal ends it.

/**
 * Steps fall on whole multiples of the interval, so that the parts of a page change together.
 * A hidden tab costs the cluster nothing, unless `whileHidden` asks for that.
 */
export async function poll({ everyMillis, step, signal, whileHidden = false }) {
  while (!signal?.aborted) {
    await step();
    await new Promise((resume) => setTimeout(resume, everyMillis - (Date.now() % everyMillis)));
    if (document.hidden && !whileHidden) {
      await new Promise((resume) =>
        document.addEventListener("visibilitychange", resume, { once: true }),
      );
    }
  }
}
