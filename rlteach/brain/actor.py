"""The actor: the matrisome lifts the pallidum's brake from one action."""

import numpy as np

from rlteach.arrays import Floats
from rlteach.brain.cells import Delayed, Population, Synapses
from rlteach.brain.settings import Circuit

LEARNING_RATE = 0.0015  # per millisecond
STATES = ACTIONS = 3
SLOWER = 30  # ms, for the competition to be won
THRESHOLD = 0.8  # the motor cortex's rate at which an action happens
SIZES = {
    "situation": STATES,
    "intention": ACTIONS,
    "matrisome": STATES * ACTIONS,
    "pallidum": ACTIONS,
    "thalamus": ACTIONS,
    "motor": ACTIONS,
}


class Actor:
    """There is a matrisome cell for each state and action, numbered `ACTIONS * s + a`.

    >>> actor = Actor(Circuit())
    >>> for _ in range(15):
    ...     actor.fire(situation=np.array([1, 0, 0]), intention=np.array([0.8, 0.8, 1]))
    >>> actor.action(np.random.default_rng())
    2
    """

    def __init__(self, circuit: Circuit) -> None:
        dt, n = circuit.dt, STATES * ACTIONS
        self.competition = 0.0 if "striatal competition" in circuit.lesions else 2.0
        self.tone = 0.0 if "pallidal tone" in circuit.lesions else 1.0
        self.matrisome = Population(20, dt, n)
        self.matrisome.highest = 1.0
        self.pallidum = Population(10, dt, ACTIONS, rest=self.tone / 1.2)
        self.thalamus = Population(10, dt, ACTIONS, rest=1 - self.tone)
        self.motor = Population(20, dt, ACTIONS, rest=1 - self.tone)
        # The window opens at the same moment as the critic's, and these cells are slower to start.
        eligibility = Delayed(circuit.fade, max(0, circuit.window - SLOWER), dt, n)
        self.synapses = Synapses(eligibility, LEARNING_RATE * dt, 0.7, weakest=0.4, strongest=1.0)
        self.rivals = np.zeros(n)

    def fire(self, situation: Floats, intention: Floats) -> None:
        """One time step."""
        self.detect_conjunctions(situation, intention)
        self.detect_disjunctions()
        self.release()

    def detect_conjunctions(self, situation: Floats, intention: Floats) -> None:
        """Neither input reaches the threshold of 1 by itself."""
        self.matrisome.sum_rivals(self.rivals)
        for i in range(STATES * ACTIONS):
            drive = self.synapses.w[i] * situation[i // ACTIONS] + intention[i % ACTIONS]
            self.matrisome(2 * (drive - 1) - self.competition * self.rivals[i], i)

    def detect_disjunctions(self) -> None:
        """Any one of an action's matrisome cells is enough to silence its pallidal cell."""
        self.pallidum.sum_rivals(self.rivals)
        for a in range(ACTIONS):
            inhibition = 0.0
            for s in range(STATES):
                inhibition += self.matrisome.rate[ACTIONS * s + a]
            self.pallidum(self.tone - 2 * inhibition - 0.1 * self.rivals[a], a)

    def release(self) -> None:
        """The thalamus fires whenever the pallidum lets it."""
        for a in range(ACTIONS):
            self.motor(self.thalamus(1 - 3 * self.pallidum.rate[a], a), a)

    def action(self, rng: np.random.Generator) -> int:
        """The action that has been released, or −1. If several have, it is any one of them."""
        chosen, released = -1, 0
        for a in range(ACTIONS):
            if self.motor.rate[a] > THRESHOLD:
                released += 1
                chosen = a if rng.random() * released < 1 else chosen
        return chosen

    def learn(self, situation: Floats, dopamine: float) -> None:
        for i in range(STATES * ACTIONS):
            # The losers fire briefly too. Only firing above half rate counts, or they would share
            # the winner's credit.
            firing = max(0.0, 2 * self.matrisome.rate[i] - 1)
            self.synapses.learn(i, situation[i // ACTIONS], firing, dopamine)

    def settle(self) -> None:
        self.matrisome.settle()
        self.pallidum.settle()
        self.thalamus.settle()
        self.motor.settle()
        self.synapses.eligibility.settle()

    def record(self, situation: Floats, intention: Floats, row: Floats) -> None:
        """In the order of SIZES."""
        at, matrisome, pallidum = 0, self.matrisome.rate, self.pallidum.rate
        for rates in (
            situation,
            intention,
            matrisome,
            pallidum,
            self.thalamus.rate,
            self.motor.rate,
        ):
            for rate in rates:
                row[at], at = rate, at + 1
