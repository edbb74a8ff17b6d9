"""What the electrodes saw."""

from collections.abc import Mapping

import numpy as np

from rlteach.arrays import Floats
from rlteach.brain.cells import BASELINE, BURST
from rlteach.brain.settings import Circuit
from rlteach.showing import Pictured
from rlteach.validation import number, one_of, whole

LEAD_IN = 200  # ms recorded before time 0
UNIT = 100  # ms that a cortical unit fires, and that a reward lasts
RESPONSE = 300  # ms over which a response is added up
LATENCY = 30  # ms from cortex to dopamine


class Recording(Pictured):
    """`recording[name]` is a population's rate: trials x `times`, and x cells if it has several."""

    def __init__(self, circuit: Circuit, rates: Mapping[str, Floats]) -> None:
        self.circuit, self.rates = circuit, dict(rates)
        self.trials, steps = next(iter(rates.values())).shape[:2]
        self.times: Floats = circuit.dt * np.arange(steps, dtype=float) - LEAD_IN

    def __getitem__(self, name: str) -> Floats:
        return self.rates[one_of("The population", name, list(self.rates))]

    def row(self, trial: int) -> int:
        """People count trials from 1, and arrays from 0."""
        return whole("The trial", trial, 1, self.trials) - 1

    def column(self, time: float) -> int:
        """The step in which a time falls."""
        time = number("The time", time, self.times[0], self.times[-1])
        return int((time + LEAD_IN) / self.circuit.dt + 1e-9)

    def response(self, time: float, lasting: float = RESPONSE) -> Floats:
        """For each trial, the extra dopamine from `time` on. An unexpected reward gives 1."""
        first, end = self.column(time), self.times[-1] + self.circuit.dt
        if not time < time + number("lasting", lasting) <= end:
            raise ValueError(
                f"The recording ends at {end:g} ms, so `lasting` must be above 0 and at most "
                f"{end - time:g} here, not {lasting:g}."
            )
        last = self.column(max(time, time + lasting - self.circuit.dt))
        extra = self["dopamine"][:, first : last + 1] - BASELINE
        return np.asarray(extra.sum(axis=1) * self.circuit.dt / (BURST * UNIT))

    def spikes(self, trial: int, sweeps: int = 20, seed: int = 0) -> list[Floats]:
        """Simulated spike times: each sweep is a Poisson process at one trial's dopamine rate."""
        rng, dt = np.random.default_rng(whole("The seed", seed, 0)), self.circuit.dt
        expected = np.maximum(self["dopamine"][self.row(trial)], 0) * dt / 1000
        counts = rng.poisson(expected, (whole("sweeps", sweeps, 1, 1000), len(expected)))
        return [np.sort(np.repeat(self.times, n) + dt * rng.random(n.sum())) for n in counts]

    def __repr__(self) -> str:
        return f"<Recording of {self.trials:,} trial{'s' * (self.trials != 1)}>"
