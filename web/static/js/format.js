// Numbers and words as people read and type them.

const WHOLE_NUMBER = /^(\d+|\d{1,3}([,.'’ ]\d{3})+)$/;

export const number = (value) => value.toLocaleString("en-US").replace("-", "−");

export const percent = (share) => `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;

/** A chance of winning, which is never rounded to a certainty. */
export function chance(share, exact = true) {
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${exact ? "" : "about "}${Math.round(share * 100)}%`;
}

export const diceCount = (count) => (count === 1 ? "1 die" : `${count} dice`);

/** "1050", "1,050" and "1 050" are all 1050. Anything that is no whole number gives null. */
export function pointsIn(text) {
  const typed = text.normalize("NFKC").trim();
  if (!WHOLE_NUMBER.test(typed)) return null;
  // Any larger and JSON would carry a float, which is refused for its type and not its size.
  return Math.min(Number(typed.replace(/\D/g, "")), Number.MAX_SAFE_INTEGER);
}

/** "350+200" is 550, and so is "350+200+", which is on its way to more. */
export function sumIn(text) {
  const typed = text.normalize("NFKC").split("+");
  const parts = typed.filter((part) => part.trim()).map(pointsIn);
  if (!parts.length || parts.includes(null)) return null;
  const sum = parts.reduce((a, b) => a + b);
  return Math.min(sum, Number.MAX_SAFE_INTEGER);
}

export function requirePoints(text) {
  const points = sumIn(text);
  if (points !== null) return points;
  const help = /^\s*[-−]/.test(text)
    ? "To take points off, use Adjust a total in the menu."
    : "Type it like 1,050.";
  throw new Error(`“${text}” is not a number of points. ${help}`);
}
