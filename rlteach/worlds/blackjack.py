"""Blackjack, dealt from an endless deck."""

from collections import defaultdict
from functools import cache

from rlteach.worlds.world import State, World

Hand = tuple[int, bool]  # its total, and whether that counts an ace as 11
CARDS = {card: 4 / 13 if card == 10 else 1 / 13 for card in range(1, 11)}  # an ace is 1


def blackjack() -> World:
    """Sutton and Barto's blackjack. A state is (your total, the dealer's card, a usable ace).

    You always hit below 12, and the dealer below 17. A natural counts as any other 21.
    """

    def hit(hand: Hand, shown: int) -> list[tuple[float, State, int]]:
        after = [(p, *_add(hand, card)) for card, p in CARDS.items()]
        return [(p, "end", -1) if n > 21 else (p, (n, shown, ace), 0) for p, n, ace in after]

    def stick(total: int, shown: int) -> list[tuple[float, State, int]]:
        dealer = _draw_until(17, _add((0, False), shown)).items()
        return [(p, "end", 1 if n > 21 or n < total else -(n > total)) for (n, _), p in dealer]

    hands = _draw_until(12, (0, False))
    start = {(n, shown, ace): p * q for (n, ace), p in hands.items() for shown, q in CARDS.items()}
    table = {
        (total, shown, ace): {"stick": stick(total, shown), "hit": hit((total, ace), shown)}
        for total, shown, ace in sorted(start)
    }
    world = World(table, start, exits=["end"])
    world.name = "Blackjack"
    return world


def _add(hand: Hand, card: int) -> Hand:
    total, ace = hand[0] + card, hand[1]
    if card == 1 and total <= 11:
        return total + 10, True
    return (total - 10, False) if ace and total > 21 else (total, ace)


@cache
def _draw_until(enough: int, hand: Hand) -> dict[Hand, float]:
    """The probability of each hand that drawing may end with."""
    if hand[0] >= enough:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, p in CARDS.items():
        for last, q in _draw_until(enough, _add(hand, card)).items():
            chances[last] += p * q
    return chances
