"""Random rule sets and actions, legal and not."""

from scorekeeper.game import actions
from scorekeeper.game.game import Game
from scorekeeper.game.presets import PRESETS
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import Team
from tests.game.playing import NAMES


def random_teams(random, players):
    if players < 3 or random.random() < 0.5:
        return ()
    seats, split = random.sample(range(players), players), random.randrange(1, players)
    return Team(name="North", players=seats[:split]), Team(name="South", players=seats[split:])


def random_rules(random):
    return Rules.of(
        random.choice(list(PRESETS)),
        target=random.choice([2000, 5000]),
        hot_dice=random.choice(["may", "must", "must_if_one_roll"]),
        carry_over=random.choice(["off", "poker_pass", "piggyback"]),
        ending=random.choice(["last_round", "at_once", "equal_turns"]),
        three_farkles=random.choice([0, 500]),
        dice=random.choice([6, 6, 5]),
        rounds=random.choice([0, 0, 6]),
        overshoot=random.choice(["allowed", "allowed", "bust"]),
        full_house=random.choice([0, 1500, "+250"]),
        instant_win=random.choice(["off", "all_ones", "all_alike"]),
    )


def random_game(random):
    players = random.randint(1, 4)
    starter = random.choice([0, players - 1, None])
    teams = random_teams(random, players)
    return Game.begin(NAMES[:players], random_rules(random), starter, teams)


def throw(random, count):
    if random.random() < 0.01:
        return (random.choice([1, 4]),) * count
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
            actions.Adjust(player=player, points=random.choice([-500, 300, 2000])),
            actions.ChangeRules(rules=random_rules(random)),
            actions.Seat(player=player, status=random.choice(["playing", "sitting_out", "left"])),
            actions.Rename(player=player, name=f"Player {random.randrange(9)}"),
            actions.Join(name=f"Player {random.randrange(9)}", after=player),
            actions.End() if random.random() < 0.1 else actions.Start(player=player),
        ]
    )
