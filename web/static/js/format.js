// Numbers and words as people read and type them.

const WHOLE_NUMBER = /^(\d+|\d{1,3}([,.'’ ]\d{3})+)$/;

export const number = (value) => value.toLocaleString("en-US").replace("-", "−");

export const percent = (share) => `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;

export const diceCount = (count) => (count === 1 ? "1 die" : `${count} dice`);

/** "1050", "1,050" and "1 050" are all 1050. Anything that is no whole number gives null. */
export function pointsIn(text) {
  const typed = text.normalize("NFKC").trim();
  if (!WHOLE_NUMBER.test(typed)) return null;
  // Any larger and JSON would carry a float, which is refused for its type and not its size.
  return Math.min(Number(typed.replace(/\D/g, "")), Number.MAX_SAFE_INTEGER);
}

export function requirePoints(text) {
  const points = pointsIn(text);
  if (points === null) throw new Error(`“${text}” is not a number of points. Type it like 1,050.`);
  return points;
}
