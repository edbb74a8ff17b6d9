"""Extra inputs that say what a player would count: shots, blocks and the race.

A set of points is kept as the bits of one integer, so `>> die` moves every checker at once.
"""

from rlteach.backgammon.rules import BAR, HOME, Position, rearmost

N_HAND_MADE = 7  # for each side
FAR_HALF = 13  # a blot that is hit from this point up loses at least half its journey


def hand_made_inputs(position: Position, side: int) -> tuple[float, ...]:
    """Each is scaled to be about 1 in size."""
    theirs = BAR - rearmost(position, 1 - side)
    pips, pips_to_pass = 0, 0
    for point in range(1, BAR + 1):
        pips += int(position[side, point]) * point
        pips_to_pass += int(position[side, point]) * max(point - theirs, 0)
    shots, costly_shots, stuck, closed = threats(position, side) if pips_to_pass else (0, 0, 0, 0)
    shut_out = (closed / 6) ** 2 if position[side, BAR] else 0.0  # the chance of failing to enter
    race = pips / 100 - 1, pips_to_pass / 100, (pips_to_pass > 0) / 2
    return shots / 18, costly_shots / 18, stuck / 18, race[0], race[1], race[2], shut_out


def threats(position: Position, side: int) -> tuple[int, int, int, int]:
    """Of 36 rolls, those that hit, that hit in the far half, and that the rearmost cannot play.

    The last number is how many of the points of entry are closed.
    """
    checkers, blots, blocked, closed = 0, 0, 0, 0
    for point in range(1, BAR):
        facing = position[1 - side, BAR - point]
        checkers |= int(position[side, point] > 0) << point
        blots |= int(facing == 1) << point
        blocked |= int(facing > 1) << point
        closed += int(facing > 1 and point >= BAR - HOME)
    on_bar, last, free = int(position[side, BAR]), 1 << rearmost(position, side), ~blocked
    shots, costly_shots, stuck = 0, 0, 0
    for a in range(1, 7):
        for b in range(1, a + 1):
            ways = 1 if a == b else 2
            hit = blots & (
                reach(checkers, on_bar, a, b, free) | reach(checkers, on_bar, b, a, free)
            )
            shots += ways * (hit != 0)
            costly_shots += ways * (hit >> FAR_HALF != 0)
            stuck += ways * (((last >> a & free) >> b | (last >> b & free) >> a) & free == 0)
    return shots, costly_shots, stuck, closed


def reach(checkers: int, on_bar: int, first_die: int, second_die: int, free: int) -> int:
    """The points on which some checker can land, playing the dice in this order."""
    reached = 0
    for played in range(4 if first_die == second_die else 2):
        die = second_die if played else first_die
        landed = ((1 << BAR) if played < on_bar else checkers | reached) >> die & free
        if played < on_bar and not landed:
            break
        reached |= landed
    return reached
