// What has been chosen so far. It outlives a reload or a look at the blank card, and no more.

export const draft = () => history.state ?? {};

export function keepDraft(part) {
  history.replaceState({ ...draft(), ...part }, "");
}
