"""Random rule sets and actions, legal and not."""

from scorekeeper.game import actions
from tests.game.playing import new_game


def random_game(random):
    return new_game(
        random.choice(["play-in", "bone", "zilch"]),
        players=random.randint(2, 4),
        starter=random.choice([0, 1, None]),
        target=random.choice([2000, 5000]),
        hot_dice=random.choice(["may", "must", "must_if_one_roll"]),
        carry_over=random.choice(["off", "poker_pass", "piggyback"]),
        ending=random.choice(["last_round", "at_once"]),
        three_farkles=random.choice([0, 500]),
    )


def throw(random, count):
    return tuple(random.choices(range(1, 7), k=count))


def turn_move(random, position):
    keep = random.choice(position.keeps) if position.keeps else None
    return random.choice(
        [
            *[actions.Roll(dice=throw(random, keep.dice_left if keep else position.dice_due))] * 5,
            *[actions.Bank()] * 3,
            actions.KeepDice(dice=keep.dice if keep else (1,)),
            actions.SetAside(dice=throw(random, 1)),
            actions.Total(points=random.randrange(0, 1000, 50)),
            actions.PickUp(),
            actions.Pass(),
        ]
    )


def any_action(random, position):
    if random.random() < 0.65:
        return turn_move(random, position)
    player = random.randrange(len(position.players))
    rolled = len(position.last_roll.dice) if position.last_roll else 6
    return random.choice(
        [
            *[actions.Undo(), actions.Redo()] * 2,
            actions.FixRoll(dice=throw(random, rolled)),
            actions.FixRoll(dice=throw(random, random.randint(1, 6))),
            actions.FixKeep(dice=(random.choice([1, 5]),)),
            actions.Correct(
                turn=random.randint(0, position.turns_played),
                points=random.choice([0, 300, 2500]),
                then=random.choice([None, "by_the_card", "last_round", "end", "play_on", "stand"]),
                recount=random.random() < 0.5,
            ),
            actions.Seat(player=player, status=random.choice(["playing", "sitting_out", "left"])),
            actions.Rename(player=player, name=f"Player {random.randrange(9)}"),
            actions.Join(name=f"Player {random.randrange(9)}", after=player),
            actions.End() if random.random() < 0.1 else actions.Start(player=player),
        ]
    )
