/** Resolves after this many milliseconds, or at once if that is no time. */
export const pause = (ms) =>
  ms > 0 ? new Promise((resolve) => setTimeout(resolve, ms)) : Promise.resolve();
