// A name with too little room is shortened so that it can still be told from the others.

import { state } from "./live.js";

const PLACES = "#headline bdi, #totals bdi, #recent bdi";
const WORD_LEAD = 4;
const LONGEST_IN_A_SENTENCE = 20;

// A letter with its accents, or an emoji with all that is joined to it.
const letters = (text) =>
  text.match(/\P{M}[\p{M}\p{Emoji_Modifier}]*(\u200d\P{M}[\p{M}\p{Emoji_Modifier}]*)*/gu) ?? [];

/** Ways to write a name of several words with fewer, longest first. */
function abbreviations(name) {
  const [first, ...rest] = name.split(" ");
  if (!rest.length) return [];
  const initial = (word) => (/^\p{L}{3}/u.test(word) ? `${letters(word)[0]}.` : word);
  const [initials, surname] = [rest.map(initial).join(" "), rest.join(" ")];
  const forms = [`${first} ${initials}`, first, `${initial(first)} ${surname}`];
  return /^\p{L}{4}/u.test(surname) ? [...forms, surname] : forms;
}

/** The letters at the places that `keeps`, with an ellipsis for each gap. */
const elided = (spelt, keeps) =>
  spelt
    .map((letter, at) => (keeps(at) ? letter : "…"))
    .join("")
    .replace(/ ?…[… ]*/g, "…");

/** Ever shorter cuts of a name. Each keeps the first letter at which it differs from each rival. */
function cuts(name, rivals) {
  const spelt = letters(name);
  const telling = rivals
    .map(letters)
    .map((rival) => spelt.findIndex((letter, at) => letter !== rival[at]));
  const leadsUpTo = (at) => (end) =>
    at <= end && end - at < WORD_LEAD && !spelt.slice(at, end).includes(" ");
  const heads = spelt.map((_, at) => spelt.length - at);
  return [
    ...heads.map((head) => elided(spelt, (at) => at < head || telling.some(leadsUpTo(at)))),
    elided(spelt, (at) => at === 0 || telling.includes(at)),
  ];
}

/** The forms of `name` that stand for none of its `rivals`, best first. */
function shortForms(name, rivals) {
  const taken = new Set(rivals.flatMap((rival) => [rival, ...abbreviations(rival)]));
  const own = abbreviations(name).filter((form) => !taken.has(form));
  return [name, ...own, ...cuts(name, rivals)];
}

/** A sentence from the server, with any very long name in it made short enough for a button. */
export function withShortNames(sentence) {
  const all = state.players.map((player) => player.name);
  const fits = (name) => letters(name).length <= LONGEST_IN_A_SENTENCE;
  // The longest first, since one name may hold another.
  const long = all.filter((name) => !fits(name)).sort((a, b) => b.length - a.length);
  return long.reduce((text, name) => {
    const rivals = all.filter((other) => other !== name);
    return text.split(name).join(shortForms(name, rivals).find(fits) ?? name);
  }, sentence);
}

let names = [];

function fit(node) {
  node.title ||= node.textContent;
  const rivals = names.filter((name) => name !== node.title);
  node.textContent = node.title;
  if (node.scrollWidth <= node.clientWidth) return;
  for (const form of shortForms(node.title, rivals)) {
    node.textContent = form;
    if (node.scrollWidth <= node.clientWidth) return;
  }
}

let fitted = null;

export function fitNames({ players, teams, at_stake }) {
  names = [...players, ...(teams ?? [])].map((each) => each.name);
  // The headline shares its line with the stake.
  const room = JSON.stringify([names, at_stake]);
  for (const node of document.querySelectorAll(PLACES)) {
    if (!node.title || room !== fitted) fit(node);
  }
  fitted = room;
}

addEventListener("resize", () => document.querySelectorAll(PLACES).forEach(fit));
