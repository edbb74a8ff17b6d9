"""Classical conditioning: cues and rewards come on a timetable, and the animal only watches."""

import math
from collections.abc import Iterable

import numpy as np

from rlteach import progress_bars
from rlteach.arrays import Floats
from rlteach.brain.basal_ganglia import Critic
from rlteach.brain.cells import BASELINE, BURST
from rlteach.brain.electrodes import CRITIC_CELLS, critic_rates, record_critic
from rlteach.brain.protocols import Timetable, Trial
from rlteach.brain.recording import LATENCY, UNIT, Recording
from rlteach.brain.settings import Circuit, or_usual
from rlteach.compiler import compile_call
from rlteach.validation import whole

AT_A_TIME = 250  # trials between reports of progress


class Conditioning(Recording):
    """A recording, with the critic's `weights[cue]` after each trial: trials x cortical units."""

    weights: dict[str, Floats]
    given: Floats  # the reward as it was delivered: trials x times
    prediction: Floats  # the input to the striosome, w·x

    def td_errors(self) -> tuple[Floats, Floats]:
        """The formula r + γU(s′) − U(s), and dopamine, for each trial and each 100 ms.

        The circuit never sees this: it is here to compare the two. Both are in units of reward.
        """
        n, late = round(UNIT / self.circuit.dt), round(LATENCY / self.circuit.dt)
        whole_bins = (len(self.times) - late) // n

        def binned(rates: Floats, skip: int = 0) -> Floats:
            bins = rates[:, skip : skip + n * whole_bins].reshape(self.trials, whole_bins, n)
            return np.asarray(bins.mean(axis=2))

        U, r = binned(self.prediction), binned(self.given)
        formula = r + self.circuit.gain * U - np.pad(U, ((0, 0), (1, 0)))[:, :-1]
        return formula, (binned(self["dopamine"], late) - BASELINE) / BURST


class _Session:
    def __init__(self, timetable: Timetable, rng: np.random.Generator) -> None:
        self.critic, self.x = Critic(timetable.circuit, timetable.units), np.zeros(timetable.units)
        self.firing, self.kinds = timetable.cortex(), timetable.kinds
        self.given = timetable.rewards(rng)
        self.probe = np.array([trial.probe for trial in timetable.trials])
        self.rates = np.empty((*self.given.shape, len(CRITIC_CELLS)))
        self.prediction = np.empty(self.given.shape)
        self.weights = np.empty((len(self.kinds), timetable.units))
        for timetabled in (self.firing, self.kinds, self.given, self.probe):
            timetabled.flags.writeable = False  # so that no compiled call need keep a copy

    def run_trials(self, first: int) -> None:
        for trial in range(first, min(first + AT_A_TIME, len(self.kinds))):
            self.run_trial(trial)

    def run_trial(self, trial: int) -> None:
        critic, x, firing = self.critic, self.x, self.firing[self.kinds[trial]]
        critic.settle()
        for t in range(len(firing)):
            x[:] = 0
            for unit in firing[t]:
                if unit >= 0:
                    x[unit] = 1
            self.prediction[trial, t] = critic.synapses.w @ x
            dopamine = critic.fire(x, self.given[trial, t])
            if not self.probe[trial]:
                critic.learn(x, dopamine)
            record_critic(critic, self.rates[trial, t])
        for unit in range(len(x)):
            self.weights[trial, unit] = critic.synapses.w[unit]


def condition(
    protocol: Iterable[Trial], circuit: Circuit | None = None, seed: int = 0
) -> Conditioning:
    """Run a list of trials on a fresh circuit.

    A cue starts a chain of cortical units, each of which fires for 100 ms. That is the only clock.
    """
    timetable = Timetable(protocol, or_usual(circuit))
    session = _Session(timetable, np.random.default_rng(whole("The seed", seed, 0)))
    # A trial only writes its own rows of these, and writes them whole.
    records = session.rates, session.prediction, session.weights
    run_trials = compile_call(_Session.run_trials, session, 0, scratch=records)
    for batch in progress_bars.counted(math.ceil(len(timetable.trials) / AT_A_TIME), "Trials"):
        run_trials(batch * AT_A_TIME)
    rates = critic_rates(session.rates)
    rates["cortex"] = np.sign(session.firing.max(axis=2, initial=-1) + 1.0)[session.kinds]
    result = Conditioning(timetable.circuit, rates)
    result.given, result.prediction = session.given, session.prediction
    result.weights = {cue: session.weights[:, units] for cue, units in timetable.chains.items()}
    return result
