"""How the caller explains dice, given the tracker's account of them and no pictures."""

from dataclasses import replace

import pytest

from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reading import Spot
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.caller import Caller
from scorekeeper.vision.watcher.sightings import Arrival, Rest, TrackedFrame, Whereabouts

SEEMS_TO_TUMBLE = {Arrival.TUMBLED: 0.85, Arrival.HANDLED: 0.1, Arrival.APPEARED: 0.05}


def die(key, face, x, since, arrival=None):
    faces = tuple(float(each == face) for each in range(1, 7))
    read = FollowedDie(x, 5, 1, faces, 0.999, id=0)
    return Rest(key, Spot(x, 5, 1, 1), since, since, arrival or {Arrival.TUMBLED: 1}, read)


def gone(rest, at, touched):
    return replace(rest, until=at, whereabouts=Whereabouts.GONE, touched=touched)


def shown(caller, time, *rests, **frame):
    rests = tuple(replace(rest, until=time) if rest.in_place else rest for rest in rests)
    return caller.account() if caller.see(TrackedFrame(time, rests, **frame)) else None


def after_a_throw():
    caller, dice = Caller(Settings()), (die(0, 5, 20, since=1), die(1, 3, 25, since=1))
    assert shown(caller, 1.2, *dice).sure
    return caller, *dice


def test_a_die_slid_by_a_hand_that_was_hardly_seen_is_not_entered_as_a_throw():
    caller, five, three = after_a_throw()
    slid = die(2, 5, 2, since=4.5, arrival=SEEMS_TO_TUMBLE)
    throw = shown(caller, 4.8, gone(five, 4, touched=1), three, slid)
    assert throw is None or not throw.tumbled


def test_a_die_picked_up_and_thrown_again_counts_though_it_shows_the_same_face():
    caller, five, three = after_a_throw()
    throw = shown(caller, 5.8, gone(five, 4, touched=1), three, die(2, 5, 12, since=5.5))
    assert (throw.values, throw.sure) == ([5], True)


def test_a_die_that_spins_on_after_the_call_amends_it():
    caller, five, three = after_a_throw()
    throw = shown(caller, 2.4, gone(five, 1.3, touched=0), three, die(2, 1, 20, since=2.1))
    assert (throw.values, throw.amends) == ([1, 3], True)


def test_a_die_that_landed_before_the_last_call_and_is_found_long_after_is_only_offered():
    caller, five, three = after_a_throw()
    throw = shown(caller, 4, five, three, die(2, 4, 12, since=0.9))
    assert (throw.values, throw.tumbled) == ([4], False)


def test_a_plain_die_that_turns_up_with_a_throw_and_is_not_explained_makes_it_unsure():
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    throw = shown(caller, 2.6, five, die(1, 6, 12, since=2.3, arrival={Arrival.FOUND: 1}))
    assert (throw.values, throw.doubts) == ([5], {Doubt.MISSED_DIE})


def test_a_die_put_back_with_another_face_is_offered_though_its_old_one_was_in_doubt():
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    five = replace(five, die=replace(five.die, faces=(0, 0, 0, 0.45, 0.55, 0), probability=0.55))
    assert shown(caller, 2, five).values == [5]
    back = die(1, 4, 18, since=4.5, arrival={Arrival.HANDLED: 1})
    throw = shown(caller, 6.5, gone(five, 4, touched=1), back)
    assert (throw.values, throw.tumbled) == ([4], False)


def test_a_faint_die_that_has_only_just_stopped_is_not_written_off_by_the_call():
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    faint = die(1, 2, 12, since=1.2)
    unread = replace(faint, die=None, presence=0.2, arrival={}, brief=True)
    assert shown(caller, 1.2, five, unread).values == [5]
    throw = shown(caller, 1.4, five, faint)
    assert (throw.values, throw.amends) == ([2, 5], True)


def test_one_frame_with_no_movement_does_not_end_a_throw_at_a_low_frame_rate():
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    assert shown(caller, 1.4, five, flying=True) is None
    assert shown(caller, 1.6, five) is None
    assert shown(caller, 1.8, five).values == [5]


def test_more_dice_than_a_set_has_are_never_sure():
    dice = [replace(die(key, 4, 5 * key, since=1), presence=1) for key in range(7)]
    throw = shown(Caller(Settings(seventh_die=1, extra_die=1)), 1.2, *dice)
    assert (len(throw.dice), throw.doubts) == (7, {Doubt.NOT_ONE_THROW})


def test_a_die_that_comes_from_nowhere_well_before_the_others_land_is_asked_about():
    caller = Caller(Settings())
    for tick in range(10):
        assert shown(caller, 0.1 * tick, flying=tick < 9) is None
    noticed = die(0, 1, 2, since=0.3, arrival={Arrival.APPEARED: 0.98, Arrival.TUMBLED: 0.02})
    throw = shown(caller, 1.2, noticed, die(1, 3, 20, since=0.9), die(2, 4, 25, since=1))
    assert (throw.tumbled, throw.sure) == (True, False)


def test_a_doubtful_find_that_goes_with_no_hand_near_is_no_throw_but_one_that_is_taken_is():
    def call(touched):
        caller, five, three = after_a_throw()
        glint = replace(die(2, 1, 12, since=4, arrival=SEEMS_TO_TUMBLE), presence=0.9)
        return shown(caller, 4.8, five, three, gone(glint, 4.3, touched))

    assert call(touched=0) is None
    assert call(touched=1).values == [1]


def test_a_plain_die_that_the_camera_loses_after_it_has_landed_is_still_called():
    caller, five, three = after_a_throw()
    lost = gone(replace(die(2, 1, 12, since=4), presence=0.999), 4.3, touched=0)
    assert shown(caller, 4.8, five, three, lost).values == [1]


def test_a_die_that_lands_on_a_doubtful_one_is_not_surely_that_one_knocked_over():
    caller, flower = Caller(Settings()), replace(die(0, 5, 20, since=1), presence=0.9)
    assert shown(caller, 2, flower).values == [5]
    thrown = die(1, 2, 20.3, since=6), die(2, 4, 10, since=6)
    assert not shown(caller, 6.3, gone(flower, 5.9, touched=0), *thrown).sure


def test_a_die_far_from_the_screen_is_not_taken_for_the_screens_own():
    caller, five, three = after_a_throw()
    nowhere = {Arrival.APPEARED: 1}
    drawn = [die(key, 5, key, since=1.6, arrival=nowhere) for key in (2, 3, 4)]
    assert shown(caller, 2, five, three, *drawn) is None
    unclear = {Arrival.TUMBLED: 0.08, Arrival.HANDLED: 0.67, Arrival.APPEARED: 0.25}
    thrown, echo = die(5, 5, 12, since=6, arrival=unclear), die(6, 5, 2, 6.4, nowhere)
    throw = shown(caller, 7, five, gone(three, 4, touched=1), thrown, echo)
    assert [(each.x, each.value) for each in throw.dice] == [(12, 5)]


def test_a_doubtful_thing_that_lay_long_before_the_dice_landed_gains_nothing_from_them():
    thing = replace(die(0, 3, 2, since=0.6), presence=0.9)
    dice = [die(key, 4, 5 * key, since=1.8) for key in range(1, 7)]
    throw = shown(Caller(Settings()), 2.1, thing, *dice)
    assert throw.values == [4] * 6
    assert throw.together > 0.8


def test_dice_that_hop_on_their_way_out_of_a_shaken_tray_do_not_join_the_next_throw():
    caller, five, three = after_a_throw()
    hops = [
        gone(die(key, face, x + 0.2, since=1.45, arrival={Arrival.APPEARED: 1}), 1.6, touched=0)
        for key, face, x in ((2, 5, 20), (3, 3, 25))
    ]
    left = [gone(each, 1.4, touched=0) for each in (five, three)]
    throw = shown(caller, 2.3, *left, *hops, die(4, 1, 8, since=2), die(5, 1, 12, since=2))
    assert (throw.values, throw.amends) == ([1, 1], False)


def test_a_cloth_that_keeps_flickering_does_not_hold_up_a_throw():
    caller, five, throws = Caller(Settings()), die(0, 5, 20, since=1), []
    for tick in range(11, 21):
        speck = replace(die(tick, 1, 3, since=tick / 10), die=None, presence=0.5, arrival={})
        throws.append(shown(caller, tick / 10, five, replace(speck, brief=True)))
    assert [throw.values for throw in throws if throw] == [[5]]


@pytest.mark.parametrize(
    ("lull", "spinning", "called"),
    [(True, False, True), (True, True, False), (False, False, False)],
)
def test_after_a_lull_only_a_spinning_die_holds_up_a_throw(lull, spinning, called):
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    assert shown(caller, 1.1, five, flying=not lull) is None
    later = (
        shown(caller, tick / 10, five, flying=True, spinning=spinning) for tick in range(12, 50)
    )
    assert any(later) == called


def test_a_lone_die_from_nowhere_is_offered_where_no_screen_was_ever_seen():
    caller, five, three = after_a_throw()
    unseen = {Arrival.TUMBLED: 0.03, Arrival.HANDLED: 0.03, Arrival.APPEARED: 0.94}
    throw = shown(caller, 6.4, five, gone(three, 4, touched=1), die(2, 5, 12, 6, unseen))
    assert (throw.values, throw.tumbled) == ([5], False)


def test_a_die_of_a_shaken_tray_that_lands_where_it_lay_is_not_silently_left_out():
    caller, five, three = after_a_throw()
    hop = gone(die(2, 3, 25.2, since=2.5), 4.1, touched=0)
    left = gone(five, 4.1, touched=0), gone(three, 3.85, touched=0)
    throw = shown(caller, 4.8, *left, hop, die(3, 5, 21, since=4.25), die(4, 2, 22.5, since=4.6))
    assert throw.values == [2, 5]


@pytest.mark.parametrize(("stops", "doubts"), [(True, set()), (False, {Doubt.MISSED_DIE})])
def test_a_die_that_spins_until_it_is_swept_up_makes_the_throw_unsure(stops, doubts):
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    for tick in range(10, 20):
        assert shown(caller, tick / 10, five, flying=True, spinning=True) is None
    dice = [five, die(1, 2, 12, since=1.9)] if stops else [five]
    assert shown(caller, 2.1, *dice) is None
    assert shown(caller, 2.2, *dice).doubts == doubts


def test_a_frame_that_is_looked_at_twice_makes_no_spin_of_a_flicker():
    caller, five = Caller(Settings()), die(0, 5, 20, since=1)
    for time in 1.3, 1.4, 1.4:
        assert shown(caller, time, five, flying=True, spinning=True) is None
    assert shown(caller, 1.5, five) is None
    assert shown(caller, 1.6, five).sure


def test_dice_tossed_in_a_tray_all_count_though_a_hand_may_have_been_near_one():
    caller, five, three = after_a_throw()
    left = gone(five, 4.1, touched=0.5), gone(three, 4.1, touched=0)
    throw = shown(caller, 4.8, *left, die(2, 1, 21, since=4.4), die(3, 2, 26, since=4.5))
    assert throw.values == [1, 2]


@pytest.mark.parametrize(("touched", "offered"), [(1, True), (0, False)])
def test_an_unreadable_thing_that_tumbled_in_and_was_picked_up_is_asked_about(touched, offered):
    caller, five, three = after_a_throw()
    faint = replace(die(2, 1, 12, since=4), die=None, presence=0.45)
    throw = shown(caller, 4.8, five, three, gone(faint, 4.5, touched))
    assert bool(throw and not throw.sure) == offered


def test_no_die_is_thought_missed_while_the_whole_set_lies_in_plain_view():
    caller, dice = Caller(Settings()), [die(key, 5, 4 * key, since=1) for key in range(6)]
    for tick in range(10, 20):
        assert shown(caller, tick / 10, *dice, flying=True, spinning=True) is None
    assert shown(caller, 2.1, *dice) is None
    assert shown(caller, 2.2, *dice).sure


def test_one_of_a_row_that_a_screen_draws_is_not_suspected_of_being_thrown():
    drawn = {Arrival.TUMBLED: 0.02, Arrival.HANDLED: 0.01, Arrival.APPEARED: 0.97}
    dice = [die(key, key + 2, 20 + 4 * key, since=1) for key in range(4)]
    row = [die(4 + key, key + 2, 1.5 * key, 1.45, drawn) for key in range(4)]
    throw = shown(Caller(Settings()), 2, *dice, *row)
    assert (throw.values, throw.sure) == ([2, 3, 4, 5], True)


def test_one_die_of_a_throw_whose_flight_went_unseen_is_not_taken_for_a_screens():
    unseen = {Arrival.TUMBLED: 0.04, Arrival.HANDLED: 0.004, Arrival.APPEARED: 0.96}
    dice = die(0, 4, 20, since=1), die(1, 3, 25, since=1), die(2, 4, 12, 1.3, unseen)
    throw = shown(Caller(Settings()), 1.6, *dice)
    assert (throw.values, throw.sure) == ([3, 4, 4], True)
