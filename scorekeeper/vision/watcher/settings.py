"""Every threshold of the watcher, as one value that is passed in.

Lengths are in dice widths, areas in dice areas, and names that end in `_s` in seconds. Levels are
steps of a logarithmic scale of brightness, on which 10 is about an eighth more light.
`python -m calibration.composed_games --set NAME=VALUE` measures a change to any of them.
"""

from dataclasses import dataclass

Weights = tuple[float, ...]


@dataclass(frozen=True)
class Settings:
    # What moved
    thumbnail_pixels: int = 256 * 144
    """The size at which movement is judged. Larger sees smaller dice, and costs on every frame."""
    dark_level: float = 75
    """With nothing brighter than this level the lights are out, and the frame says nothing."""
    stir_levels: float = 13
    stir_pixels: int = 3
    """So many pixels, changed by so many levels, wake the watcher from a still table."""
    doze_s: float = 0.09
    """A frame this soon after the last is passed over, while the table is still."""
    change_levels: float = 8
    """The change in a pixel's contrast with its surroundings that shows a thing, not light."""
    sweep_levels: float = 12
    """The change in its light from one look to the next that shows a blurred hand, or a shadow."""
    pattern: float = 0.25
    """The share of the table's own contrast that is added to that, since a bold cloth flickers."""
    tint: float = 10
    shadow_tint: float = 0.5
    """So does a change that differs between the colours by so many levels, plus this share of
    the change in light, since a shadow has a colour of its own."""
    clean_noise: float = 2
    most_noisiness: float = 2.5
    noise_growth: float = 1.08
    """Those thresholds rise with the noise from so many levels on, by up to this factor, and by
    this factor a look: what rises faster is movement."""

    # The camera's own movement
    least_shift: float = 0.12
    bearing_error: float = 0.5
    """Thumbnail pixels: a movement that is only measuring noise, and how far off a bearing is."""
    seen_again: float = 0.6
    """The correlation from which a corner gives a bearing."""
    coarse: float = 0.15
    """Its bearings count in full if this share of its contrast outlasts a blur."""
    landmark_s: float = 0.7
    weak_landmark: float = 0.2
    """A corner counts in full once it has lain so long, and at least this much. Hands rest too."""
    least_bearings: float = 0.3
    first_bearings: float = 1.5
    standing_s: float = 1
    """So many must agree to move a camera that has just moved, and one that has stood so long."""
    retry_s: float = 0.16
    jolt: float = 0.7
    """How often such a camera is checked while no die lies in view, unless this share of the
    table's contrast has changed."""
    sway_speed: float = 50
    top_speed_s: float = 3
    """Thumbnail pixels a second. Hands and dice are quicker, so to go this much faster than it
    has within that time takes one more bearing."""

    # Hands, and things in flight
    least_thing: float = 0.2
    least_arm: float = 4
    least_hand: float = 12
    """Areas from which a thing counts; is a hand if it reaches in from the edge; and anywhere."""
    hand_length: float = 4
    """So is a thing of this length, where something thick is moving."""
    dim_level: float = 95
    bright_levels: float = 24
    """In a picture this dim, noise drowns a hand's detail and hue, so what is this much brighter
    than the table counts too. In more light, that is as often where a shadow has left."""
    least_outlined: float = 6
    outline: float = 0.4
    outline_noise: float = 2
    grain_shows: float = 0.5
    """So does an area this large that reaches in like a shadow, if this share of its rim stands
    out from the noise by this factor, and it correlates with the table's grain less than this."""
    hand_width: float = 3.5
    """Between parts of a hand this far apart, whatever is not the table is the hand too."""
    most_heap: float = 20
    """A hand smaller than this may be a heap of dice and their shadows, so it is searched."""
    least_stir: float = 0.08
    """The area that must change within a thing for it to be moving."""
    settles_s: float = 0.25
    arm_settles_s: float = 0.4
    """What lies still this long becomes part of the table: a thing, and a part of a hand."""
    renew_s: float = 0.5
    """How often the table is renewed around a hand while the camera moves."""

    # Finding dice
    usual_die: float = 1 / 22
    """A die's share of the frame's longer side, assumed until one has been seen."""
    size_range: tuple[float, float] = 0.45, 2.2
    """A find this much smaller or larger than the table's dice is something else."""
    odd_size: float = 1.6
    """With no dice on the table, a sure die that differs by this factor sets their size anew."""
    likely_score: float = 0.45
    """The locator's score from which a find is followed even where nothing was seen to arrive."""
    solid_score: float = 0.4
    """Stands in for that score where the locator missed a thing that came and is no shadow."""
    changed_noise: float = 4
    changed_pattern: float = 0.1
    """A pixel is not as it was before the throw if its squared difference is so many times the
    usual one. That grows with the table's own squared contrast, by this share of it at most."""
    changed_share: float = 0.3
    weak_score: float = 0.2
    most_tries: int = 8
    """The classifier is tried where this share of a die's area has changed, and where the locator
    gives this score; in so many places at most of each kind."""
    search_s: float = 0.11
    """How often places where something has stopped are searched. Looking back fills the rest."""
    sizing_s: float = 0.5
    """How often the whole picture is, during movement, until a die has shown their size."""
    recheck_s: float = 0.9
    """And while thrown dice wait for their call. It must be well under `history_s`."""
    flurry_s: float = 0.7
    """For this long after something flew by, dice are searched for even beside a hand."""
    idle_look_s: float = 1.5
    """How often a still table is looked at, to keep up with the light."""

    # Following a lying die
    lying_match: float = 0.7
    resting_match: float = 0.82
    unturned_match: float = 0.93
    """Correlations with its own picture: that a lying die is still there; that a new one has
    stopped; and that it is lying even though it seems to drift."""
    turned_over: float = 0.06
    """A die's first frame that matches so much worse than the next shows another face."""
    jolted_match: float = 0.88
    """The same for finding it up to half a width from where it should be."""
    faded: float = 5
    """What matches only fairly after a hand has passed is not that die, if it no longer looks like
    one and has lost so much of the reader's log odds."""
    creep: float = 0.08
    """How far a die that has stopped may seem to stray between two looks, the camera aside."""
    same_place: float = 0.5
    """Two finds this close are one die."""
    rim: float = 1.7
    """Movement no wider than this, around a die that lies still, is not another die's."""
    covered: float = 0.12
    """The share of its surroundings that a hand must fill to hide or hold a die."""
    held_s: float = 8
    """A die that came in a hand is taken to lie on the table once both have kept still so long."""
    fixture_s: float = 30
    """How long a thing that proved to be no die is remembered, so as not to be read again."""
    near_hand: float = 3
    """A die that goes with a hand no further off than this may have been taken between frames."""
    reach_s: float = 0.7
    fleeting_s: float = 0.15
    """What seemed a hand, but within that time was seen for less than this, may have been none."""
    whole: float = 0.85
    """A find with less than this share of a hidden die's score is what shows of that die."""
    lost_s: float = 0.3
    """A die that has not matched for this long, with no hand over it, has gone."""

    # Looking back
    history_s: float = 2
    history_bytes: int = 84_000_000
    """The frames kept. Those larger than 720p reach the second limit first, and are thinned."""
    waking_s: float = 0.3
    """A camera finds its exposure and focus in this time. What stops within it lay there before."""
    repeat_s: float = 0.15
    """A frame like the last, this soon after movement, may be the camera's repeat of it."""
    gap_s: float = 0.6
    blink_s: float = 0.3
    """Steps between frames that hide a whole throw, and that may hide one die's tumbling."""
    trail_s: float = 0.45
    speed: float = 22
    last_speed: float = 10
    """How long before it stopped a die's flight is traced; at how many widths a second; and at how
    many as it stops."""
    glimpse_s: float = 0.11
    glimpse_reach: float = 2.5
    glimpse_score: float = 0.3
    """The locator looks for it on its way at such intervals, this far off, down to this score."""
    tumbled: Weights = (-4.0, -0.4, -0.8, 0.0, 2.8, 6.6, 3.3, -0.7, -1.4, -5.0)
    handled: Weights = (-4.8, 2.7, 1.0, 3.5, 0.2, 1.2, 1.9, 3.3, 1.3, -4.5)
    """The log odds of arriving so, against merely appearing, for each of `arrival.Clues`."""
    least_chance: float = 0.004
    """No way of arriving is ever held less likely than this."""

    # Reading
    least_looks: int = 2
    best_looks: int = 3
    views: int = 2
    most_looks: int = 10
    """A die is read at least and at most so often, in so many views of each of its best frames."""
    stacked: int = 5
    as_good: float = 0.85
    """After the first look, up to so many frames are averaged, if they are nearly as clear."""
    plain_dice: int = 40
    """Not for a die so clear that this many of its like would be sure together."""
    least_logo_odds: float = 0.1
    """However many dice have shown only pips, a logo or a numeral keeps this share of its odds."""
    die: Weights = (1.1, 1.3, 2.2, 1.5, 2.1, -4.0)
    """The log odds of being a die, for each of `readings.Signs`."""
    suspect: float = 0.4
    """The chance of being a die, for something that arrived and is not read as one, is at least
    this times its score."""
    least_suspect: float = 0.12
    """That for a dark thing with no score. Near the picture's edge, where hands leave traces, a
    weak find has an eighth of either."""
    bare_looks: float = -10
    """So has a place with lower log odds than this from the reader: the faintest dice have more."""
    least_presence: float = 0.7
    """What looks less like a die than this is asked about, however it came."""
    touching: float = 0.85
    shadow_reach: float = 1.6
    """Closer than this to a die, such a thing is a part of it; or, if dark, may be its shadow."""
    within: float = 0.6
    clearer_looks: float = 4
    """This close to a die with so much higher log odds, even what is read as one is a part."""
    shadow_levels: float = 10
    longer_shadow: float = 25
    """A die's shadow is so much darker than the table on its other sides; and, a width further
    on, less than so much darker than the other dice's."""
    shadow_looks: float = -1.5
    """What has higher log odds than this from the reader is never taken for a shadow."""

    # When to call
    least_frames: int = 3
    rest_s: float = 0.19
    """A die counts after so many frames at rest, and is called after so long, hands permitting."""
    calm_s: float = 0.12
    """Nothing may have flown for this long."""
    handled_rest_s: float = 0.45
    sweep_patience_s: float = 1.5
    """Dice that a hand left must lie this long, or that long while it is still at work."""
    edge_patience_s: float = 0.4
    patience_s: float = 5
    """How long other movement may hold up lying dice: at the picture's edge, and within it."""
    calm_patience_s: float = 0.9
    """The same for anything at all, once nothing has flown for a moment since they landed."""
    clearer_s: float = 0.6
    """How long a clearer look at an unsure die is waited for."""
    amend_s: float = 2
    """For this long after a call, a die that joins the untouched others amends it."""
    half_out: float = 0.35
    """A die whose centre is this close to the rolling area's edge is half out of it."""

    # The odds of each explanation, against a die's being thrown
    put_down: float = 0.6
    carried_s: float = 2
    """A die that a hand took is put back, showing the same face; most often within this time."""
    slid_unseen: float = 1
    slide_s: float = 1.2
    """A die that seemed to tumble was slid there, from where it lay less than this long before."""
    grouped: float = 5
    group_reach: float = 1.9
    """A hand leaves a die this close to where it left others, as a throw seldom would."""
    hand_unseen: float = 0.05
    """A die that it left there seemed to tumble."""
    misplaced: float = 5
    """It never moved: the camera did, while a hand hid that."""
    turned: float = 0.04
    """A hand leaves a die that shows no face just taken."""
    swapped: float = 0.2
    """That is less likely again if others are then thrown."""
    fumbled: float = 0.1
    """A hand pushes a die over."""
    bumped: float = 0.1
    """Dice skid with no hand on them."""
    knocked: float = 2.5
    toppled: float = 0.5
    """A lying die is hit by a thrown one, or falls over by itself. These are high because a thrown
    die would seldom land just where, and just when, another left."""
    vanished: float = 0.008
    """A die leaves its place with no hand near, and is not found close by."""
    shaken: float = 0.5
    """Several do, as from a shaken tray."""
    jolted: float = 0.05
    """Of dice that all leave so, some are thrown and others only pushed."""
    glanced: float = 0.2
    """A die seen in too few frames before a hand took it had not stopped. Among dice that were
    not thrown, the odds are the other way round."""
    drawn: float = 0.6
    drawn_anew: float = 0.05
    """What comes from nowhere is a picture: of a die in view, or of one that is not."""
    drawn_alone: float = 0.1
    drawn_reach: float = 3
    """A die is drawn with no other within this reach, where none has been drawn before."""
    first_screen: float = 0.2
    """A screen has never shown a row of dice, and now shows only such a die. Beside a throw of
    several this counts twice, since it would have drawn them all."""
    on_screen: float = 0.1
    """A real die lies among pictures of dice, or where they were, and was not seen to tumble."""
    stray: float = 0.05
    """What tumbles in among dice, and is read as one, is something else."""
    unread_and_unseen: float = 0.25
    """A thrown die can be neither read nor seen on its way."""
    animated: float = 0.1
    """On a screen, a die seems to tumble."""
    too_fast: float = 0.15
    """What comes from nowhere was thrown, or put there, between two frames."""
    unnoticed: float = 0.15
    """What comes from nowhere, well before any die tumbles, was lying there but hard to see."""
    unwitnessed: float = 0.03
    """Not one die of a throw is seen to tumble."""
    busy_hand: float = 0.015
    """A hand sets a die down just as others land."""
    uncovered: float = 0.5
    """A die of the throw is first seen as a hand leaves it."""
    extra_die: float = 0.1
    """There is one more die than the set was known to have."""
    seventh_die: float = 0.02
    """More are thrown at once than a set has."""
    set_size: int = 6
    push_s: float = 0.35
    push_reach: float = 1.3
    longest_push: float = 5
    """A die that was pushed lies again within about this time and this distance, and hardly ever
    beyond that one."""
    hand_span: float = 3
    hand_speed: float = 12
    two_hands: float = 0.03
    """One hand leaves dice no further apart than its span, plus so many widths for each second
    between them. Any die further off needed another hand."""
    together_s: float = 0.35
    """A die that stopped more than this before the first that tumbled is less and less likely
    to be of that throw."""
    drawn_after_s: float = 0.12
    """The same for a die that comes from nowhere after the last that tumbled."""
    worth_offering: float = 0.2
    """The probability of a throw from which dice that are otherwise explained are offered."""
