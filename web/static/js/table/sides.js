// A side is a team, or a player who plays alone. Its total is the one that wins.

/** The team of this player, or else the player. Either has a name and a total. */
export const sideOf = ({ teams, players }, index) => (teams ?? players)[players[index].side];

/** Each side's players in order of play, with the sides in the order that they first play. */
export function lineUps({ order, players }) {
  const sides = new Set(order.map((index) => players[index].side));
  return [...sides].map((side) => order.filter((index) => players[index].side === side));
}
