"""Actor-critic, made of cells, after Houk, Adams and Barto (1995).

Nothing here stores a value from one moment to subtract it at the next. One path from the striosome
to the dopamine cells is simply slower than the other.
"""

import numpy as np

from rlteach.arrays import Floats
from rlteach.brain.cells import BASELINE, BURST, Delayed, Population
from rlteach.brain.settings import STRONGEST, WEAKEST, Circuit

STATES = ACTIONS = 3
CRITIC_LEARNING_RATE, ACTOR_LEARNING_RATE = 0.004, 0.0015  # per millisecond
EXTERNAL_REST, SUBTHALAMIC_REST = 3.0, 1.0  # the tonic rates of the fast path's two relays
COMPETITION_TIME = 30  # ms, for one matrisome cell to win
THRESHOLD = 0.8  # the motor cortex's rate at which an action happens


class Synapses:
    """Synapses from cortex onto striatum, whose weights `w` stay within limits.

    >>> synapses = Synapses(Delayed(0, 0, dt=10), rate=0.1, start=0.5, weakest=0, strongest=1)
    >>> synapses.learn(0, cortex=1, striatum=1, dopamine=25)
    >>> synapses.w
    array([0.6])
    """

    def __init__(
        self, eligibility: Delayed, rate: float, start: float, weakest: float, strongest: float
    ) -> None:
        self.eligibility, self.rate = eligibility, rate
        self.weakest, self.strongest = weakest, strongest
        self.w = np.full(len(eligibility.rate), float(start))

    def learn(self, i: int, cortex: float, striatum: float, dopamine: float) -> None:
        """Firing together makes a synapse eligible a little later, and then dopamine decides."""
        eligible = self.eligibility(cortex * striatum, i)
        change = self.rate * eligible * (dopamine - BASELINE) / BURST
        self.w[i] = min(max(self.w[i] + change, self.weakest), self.strongest)


class Critic:
    """The striosome, the dopamine cells, and the two paths between them.

    >>> critic = Critic(Circuit(), n_cortex=1)
    >>> [round(critic.fire(np.zeros(1), reward=1)) for _ in range(4)]
    [8, 12, 16, 18]
    """

    def __init__(self, circuit: Circuit, n_cortex: int) -> None:
        dt = circuit.dt
        self.reward, self.striosome = Population(20, dt), Population(10, dt)
        self.external_pallidum = Population(10, dt, rest=EXTERNAL_REST)
        self.subthalamic_nucleus = Population(10, dt, rest=SUBTHALAMIC_REST)
        self.slow_path = Delayed(25, circuit.slow_delay, dt)
        self.substantia_nigra = Population(10, dt, rest=BASELINE)
        self.substantia_nigra.lowest = 0.0 if circuit.floor else -np.inf
        eligibility = Delayed(circuit.fade, circuit.window, dt, n_cortex)
        self.synapses = Synapses(
            eligibility, CRITIC_LEARNING_RATE * dt, circuit.weight, WEAKEST, STRONGEST
        )
        self.gamma = 0.0 if "fast path" in circuit.lesions else float(circuit.gain)
        cuts = {"dopamine": self.substantia_nigra, "slow path": self.slow_path}
        for name, cells in (cuts | {"striosome": self.striosome}).items():
            if name in circuit.lesions:
                cells.silence()

    def fire(self, cortex: Floats, reward: float) -> float:
        """One time step. Returns the dopamine cells' rate."""
        v = self.striosome(self.synapses.w @ cortex)
        external = self.external_pallidum(EXTERNAL_REST - v)
        subthalamic = self.subthalamic_nucleus(SUBTHALAMIC_REST - (external - EXTERNAL_REST))
        fast, slow = subthalamic - SUBTHALAMIC_REST, self.slow_path(v)
        delta = self.reward(reward) + self.gamma * fast - slow
        return self.substantia_nigra(BASELINE + BURST * delta)

    def learn(self, cortex: Floats, dopamine: float) -> None:
        for i in range(len(cortex)):
            self.synapses.learn(i, cortex[i], self.striosome.rate[0], dopamine)

    def settle(self) -> None:
        self.reward.settle()
        self.striosome.settle()
        self.external_pallidum.settle()
        self.subthalamic_nucleus.settle()
        self.slow_path.settle()
        self.substantia_nigra.settle()
        self.synapses.eligibility.settle()


class Actor:
    """The matrisome lifts the pallidum's brake from one action.

    There is a matrisome cell for each state and action, numbered `ACTIONS * s + a`.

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
        eligibility = Delayed(circuit.fade, max(0, circuit.window - COMPETITION_TIME), dt, n)
        self.synapses = Synapses(
            eligibility, ACTOR_LEARNING_RATE * dt, start=0.7, weakest=0.4, strongest=1.0
        )

    def fire(self, situation: Floats, intention: Floats) -> None:
        """One time step."""
        self.detect_conjunctions(situation, intention)
        self.detect_disjunctions()
        self.release()

    def detect_conjunctions(self, situation: Floats, intention: Floats) -> None:
        """Neither input reaches the threshold of 1 by itself."""
        all_cells = self.matrisome.rate.sum()
        for i in range(STATES * ACTIONS):
            drive = self.synapses.w[i] * situation[i // ACTIONS] + intention[i % ACTIONS]
            other_cells = all_cells - self.matrisome.rate[i]
            self.matrisome(2 * (drive - 1) - self.competition * other_cells, i)

    def detect_disjunctions(self) -> None:
        """Any one of an action's matrisome cells is enough to silence its pallidal cell."""
        all_cells = self.pallidum.rate.sum()
        for a in range(ACTIONS):
            inhibition = 0.0
            for s in range(STATES):
                inhibition += self.matrisome.rate[ACTIONS * s + a]
            other_cells = all_cells - self.pallidum.rate[a]
            self.pallidum(self.tone - 2 * inhibition - 0.1 * other_cells, a)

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
