"""Ann and Ben at a table, with the dice on rendered video or scripted."""

from scorekeeper.game.actions import Bank
from scorekeeper.game.rules import Rules
from scorekeeper.game.selection import positions_in

ALL = range(6)


class Evening:
    def __init__(self, table, dice):
        self.table, self.dice = table, dice
        self.called = []
        self.start()

    def start(self, preset="bone", starter=0, **house_rules):
        self.id = self.table.start(["Ann", "Ben"], Rules.of(preset, **house_rules), starter)["id"]

    def look(self, after_s=0.6):
        """The state once the camera has seen all that was done."""
        self.dice.wait(after_s)
        for throw in self.dice.throws():
            self.called.append(throw)
            self.table.on_throw(throw)
        return self.state

    def throw(self, *faces, dice=None, **how):
        """Picks up and throws `dice`, or else the last so many."""
        dice = ALL[-len(faces) :] if dice is None else dice
        self.dice.lift(dice)
        self.dice.throw(dict(zip(dice, faces, strict=True)), **how)
        return self.look()

    def tap(self, action):
        return self.table.act(self.id, action)

    def bank(self):
        return self.tap(Bank())

    def select(self, *faces):
        self.table.select(self.id, positions_in(self.state["turn"]["roll"], faces))

    def choose(self, label, dice=None):
        (choice,) = [choice for choice in self._choices if choice["label"].startswith(label)]
        return self.table.answer(self.id, choice["id"], dice)

    @property
    def state(self):
        return self.table.state(self.id)

    @property
    def turn(self):
        """Whose turn, the points kept so far, and the open roll."""
        state = self.state
        roll = state["turn"]["roll"]
        name = state["players"][state["current"]]["name"]
        return name, state["turn"]["points"], roll and sorted(roll)

    @property
    def totals(self):
        return [player["total"] for player in self.state["players"]]

    @property
    def question(self):
        return (self.state["question"] or {}).get("text")

    @property
    def labels(self):
        return [choice["label"] for choice in self._choices]

    @property
    def _choices(self):
        state = self.state
        return state["question"]["choices"] if state["question"] else state["offers"]
