"""A skill of three steps: only the right action in each of three states in turn earns a reward."""

from collections.abc import Sequence

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.brain.basal_ganglia import ACTIONS, STATES, Actor, Critic
from rlteach.brain.electrodes import record_actor, record_critic
from rlteach.brain.recording import LEAD_IN, UNIT
from rlteach.brain.settings import Circuit

SOONEST, LATEST = 150, 400  # ms in a state before an action can happen, and before it is too late
AFTERMATH = 500  # ms for the reward, and for dopamine to do its work
LONGEST = LEAD_IN + STATES * LATEST + AFTERMATH
WAITING, OVER = -1, STATES


class Task:
    """The animal in its box. `chosen[s]` is what it did in state s, or −1."""

    def __init__(self, circuit: Circuit, right: Sequence[int], rng: np.random.Generator) -> None:
        self.critic, self.actor, self.rng = Critic(circuit, STATES), Actor(circuit), rng
        self.right, self.dt = np.array(right), float(circuit.dt)
        self.situation, self.intention = np.zeros(STATES), np.zeros(ACTIONS)
        self.chosen: Ints = np.full(STATES, -1)
        self.s, self.clock = WAITING, 0.0  # the clock starts again in each state

    def tick(self, reward: float) -> None:
        """One dopamine signal teaches both halves."""
        dopamine = self.critic.fire(self.situation, reward)
        self.actor.fire(self.situation, self.intention)
        self.critic.learn(self.situation, dopamine)
        self.actor.learn(self.situation, dopamine)

    def run_trial(self, critic_rates: Floats, actor_rates: Floats) -> int:
        """Returns the number of steps. Rates are recorded if the arrays have rows for them."""
        self.critic.settle()
        self.actor.settle()
        for s in range(STATES):
            self.chosen[s] = -1
        self.s, self.clock, t = WAITING, 0.0, 0
        while self.s != OVER or self.clock < AFTERMATH:
            paid = self.chosen[-1] == self.right[-1] and self.clock < UNIT
            self.tick(1.0 if paid else 0.0)
            if len(critic_rates):
                record_critic(self.critic, critic_rates[t])
                record_actor(self.actor, self.situation, self.intention, actor_rates[t])
            self.clock, t = self.clock + self.dt, t + 1
            s_next = self.next_state()
            if s_next != self.s:
                self.enter(s_next)
        return t

    def next_state(self) -> int:
        if self.s == WAITING:
            return WAITING if self.clock < LEAD_IN else 0
        if self.s == OVER or self.clock < SOONEST:
            return self.s
        self.chosen[self.s] = self.actor.action(self.rng)
        if self.chosen[self.s] == self.right[self.s]:
            return self.s + 1
        return OVER if self.chosen[self.s] >= 0 or self.clock >= LATEST else self.s

    def enter(self, s: int) -> None:
        """Every action is intended, some a little more than others. That is the exploration."""
        self.s, self.clock = s, 0.0
        for i in range(STATES):
            self.situation[i] = 1 if i == s else 0
        for a in range(ACTIONS):
            self.intention[a] = 0 if s == OVER else 0.75 + 0.25 * self.rng.random()
