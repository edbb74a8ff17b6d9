"""REINFORCE: a network for the policy, moved along the gradient of the expected return."""

from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.exploration import Softmax
from rlteach.algorithms.network import Adam, Network
from rlteach.arrays import Floats, Ints
from rlteach.validation import positive, whole
from rlteach.worlds.model import draw
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World


class Reinforce(Agent):
    """After each episode, make each action likelier in proportion to the reward that followed it.

    A second network learns Û at the rate `critic_alpha`. With a `baseline`, that is subtracted.

    >>> import rlteach as rl
    >>> bool(rl.train(rl.cart_pole(), Reinforce(), episodes=300).returns[:, -20:].mean() > 100)
    True
    """

    def __init__(
        self,
        hidden: int = 32,
        alpha: float = 0.01,
        baseline: bool = True,
        critic_alpha: float = 0.05,
    ) -> None:
        if baseline not in (True, False):
            raise ValueError(f"baseline must be True or False, but it is {baseline!r}.")
        self.hidden = whole("The number of hidden units", hidden, 1, 4096)
        self.alpha, self.baseline = positive("The step size α", alpha), bool(baseline)
        self.critic_alpha = positive("The critic's step size", critic_alpha)
        self.softmax = Softmax(temperature=1)

    def start(self, world: World) -> None:
        self.actor = Network(world, self.hidden, self.n_actions, self.rng)
        self.critic = Network(world, self.hidden, 1, self.rng)
        self.actor_adam = Adam(self.actor, self.alpha)
        self.critic_adam = Adam(self.critic, self.critic_alpha)

    def act(self, s: Any) -> int:
        return draw(self.action_probabilities(s), self.rng)

    def review(self, trial: Steps) -> None:
        s: Any = trial.states[:-1]
        G = self.rewards_to_go(trial.rewards)
        surprise = G - self.critic(s)
        weight = surprise if self.baseline else G
        self.actor.w += self.actor_adam.step(self.policy_gradient(s, trial.actions, weight))
        self.critic.w += self.critic_adam.step(self.critic.gradient(s, surprise))

    def policy_gradient(self, s: Floats, a: Ints, weight: Floats) -> Floats:
        """Σ weight · ∇ log π(a | s), over the steps."""
        preferences = self.actor(s)
        slopes = np.zeros_like(preferences)  # of log π(a | s): 1 − π for a, and −π for the others
        for t in range(len(s)):
            slopes[t] = -self.softmax.probabilities(preferences[t])
            slopes[t, a[t]] += 1
        return self.actor.gradient(s, weight * slopes)

    def rewards_to_go(self, rewards: Floats) -> Floats:
        """As a column, which is the shape of the critic's outputs."""
        G, so_far = np.zeros((len(rewards), 1)), 0.0
        for t in reversed(range(len(rewards))):
            G[t, 0] = so_far = rewards[t] + self.gamma * so_far
        return G

    def action_probabilities(self, s: Any) -> Floats:
        return self.softmax.probabilities(self.actor(s))

    def utility(self, s: Any) -> float:
        return float(self.critic(s)[0])
