"""Each effect, by its direction and range, at the usual time step and at half of it."""

from functools import partial

import numpy as np
import pytest

from rlteach import brain
from rlteach.brain import Trial, condition
from rlteach.brain.conditioning import _Session
from rlteach.brain.protocols import Timetable

PAIRED, OMITTED = Trial(light=0, reward=1000), Trial(light=0, probe=True)


@pytest.fixture(params=[10, 5], ids=lambda dt: f"dt={dt}")
def circuit(request):
    return partial(brain.Circuit, dt=request.param)


def test_an_unpredicted_reward_makes_a_burst(circuit):
    recording = condition([Trial(reward=0)], circuit())
    assert recording["dopamine"][0, 0] == 5 and 24 < recording["dopamine"].max() <= 25
    assert recording.response(0)[0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("trials", [200, 2000])
def test_the_burst_moves_to_the_cue_and_stays(circuit, trials):
    recording = condition([PAIRED] * trials, circuit())
    assert recording.response(0)[0] < 0.06
    assert recording.response(0)[-1] == pytest.approx(0.98**10, abs=0.05)
    assert abs(recording.response(1000)[-1]) < 0.05


def test_omitted_early_and_late_rewards(circuit):
    probes = [OMITTED, *(Trial(light=0, reward=time, probe=True) for time in (500, 1400))]
    recording = condition([PAIRED] * 200 + probes, circuit())
    silent = recording.times[recording["dopamine"][200] < 0.5]
    assert len(silent) and silent.min() >= 1000 and silent.max() < 1200
    assert (recording.response(1000)[200:] < -0.2).all()
    assert recording.response(500)[201] > 0.9 and recording.response(1400)[202] > 0.9
    assert np.array_equal(recording.weights["light"][199], recording.weights["light"][202])


def test_dopamine_tracks_the_td_formula_only_while_both_paths_work(circuit):
    def correlation(**settings):
        recording = condition([PAIRED] * 200 + [OMITTED], circuit(floor=False, **settings))
        return np.corrcoef(*(values.ravel() for values in recording.td_errors()))[0, 1]

    assert correlation() > 0.95
    assert max(correlation(lesions="slow path"), correlation(lesions="fast path")) < 0.8


def test_a_chain_is_learned_back_to_front(circuit):
    chain = Trial(X=(0, 100), Y=(100, 200), Z=(200, 300), reward=300)
    recording = condition([chain] * 100, circuit(fade=10))
    z, y, x = (np.argmax(recording.weights[name][:, 0] > 0.5) for name in "ZYX")
    assert 5 < z < y - 4 < x - 8 < 30
    assert recording.times[recording["dopamine"][-1].argmax()] < 130
    assert abs(recording.response(300)[-1]) < 0.1


def test_the_cues_response_grows_with_the_chance_of_reward(circuit):
    protocols = [[Trial(light=0, reward=1000, chance=p)] * 600 for p in (0, 0.25, 0.5, 0.75, 1)]
    cue = [
        np.mean([condition(x, circuit(), seed).response(0)[-100:].mean() for seed in range(8)])
        for x in protocols
    ]
    assert np.allclose(cue, [0, 0.22, 0.54, 0.72, 0.82], atol=0.07) and min(np.diff(cue)) > 0.05


def test_blocking(circuit):
    rest = [Trial(light=0, tone=0, reward=1000)] * 200 + [Trial(tone=0, probe=True)]
    blocked, control = (
        condition(x + rest, circuit()).response(0)[-1] for x in ([PAIRED] * 200, [])
    )
    assert blocked < 0.06 and control == pytest.approx(0.41, abs=0.05)


def test_the_window_must_match_the_slow_path(circuit):
    def largest(window, slow_delay=90):
        recording = condition([PAIRED] * 200, circuit(window=window, slow_delay=slow_delay))
        return recording.weights["light"][-1].max()

    assert max(map(largest, (100, 110, 120, 130))) < 1.3 and min(map(largest, (0, 50, 200))) > 2.8


def test_the_ratio_of_the_paths_is_the_discount(circuit):
    for gain in (0.9, 1.05):
        response = condition([PAIRED] * 400, circuit(gain=gain)).response(0)[-1]
        assert response == pytest.approx(gain**10, rel=0.12)


def test_lesions_of_the_critic(circuit):
    fast, slow, dopamine = (
        condition([PAIRED] * 200, circuit(lesions=cut))
        for cut in ("fast path", "slow path", "dopamine")
    )
    assert fast.response(0)[-1] < 0.05 and abs(fast.response(1000)[-1]) < 0.05
    assert slow.weights["light"][-1, :10].min() == 3
    assert not dopamine["dopamine"].any() and dopamine.weights["light"].max() <= 0.05


def test_the_actor_learns_the_last_step_first_and_keeps_the_skill(circuit):
    skill = brain.learn_skill(1000, 60, circuit(), right=(1, 1, 0))
    assert skill.rewarded[:, :5].mean() < 0.1
    assert min(skill.rewarded[:, 140:160].mean(), skill.rewarded[:, -100:].mean()) > 0.94
    right, tried = (
        skill.correct[:, :50].sum(axis=(0, 1)),
        (skill.chosen[:, :50] >= 0).sum(axis=(0, 1)),
    )
    assert (np.diff(right / tried) > 0).all()


@pytest.mark.parametrize("cut", ["dopamine", "striatal competition", "pallidal tone"])
def test_a_lesioned_actor_stays_at_chance(circuit, cut):
    skill = brain.learn_skill(200, 60, circuit(lesions=cut))
    assert skill.rewarded[:, 100:].mean() == pytest.approx(1 / 27, abs=0.015)


def test_without_the_critic_the_actor_learns_slowly(circuit):
    whole, alone = (
        brain.learn_skill(200, 60, circuit(lesions=x)).rewarded for x in ("", "striosome")
    )
    assert alone[:, 50:100].mean() < whole[:, 50:100].mean() - 0.1 and alone[:, 150:].mean() > 0.7


def test_conjunction_disjunction_and_double_inhibition(circuit):
    def rates(situation, intention):
        recording = brain.respond(situation, intention, circuit())
        return {name: x[0, recording.column(200)] for name, x in recording.rates.items()}

    for alone in (rates([1, 0, 0], [0, 0, 0]), rates([0, 0, 0], [1, 1, 1])):
        assert not alone["matrisome"].any() and (alone["pallidum"] > 0.8).all()
        assert not alone["thalamus"].any()
    for s, situation in enumerate(np.eye(3)):
        both = rates(situation, [0.85, 0.9, 0.8])
        assert np.flatnonzero(both["matrisome"] > 0.05).tolist() == [3 * s + 1]
        assert (both["pallidum"] < 0.05).tolist() == (both["motor"] > 0.8).tolist() == [0, 1, 0]


def test_plain_python_gives_the_same_as_compiled():
    protocol = [Trial(light=0, reward=300)] * 5
    session = _Session(Timetable(protocol, brain.Circuit()), np.random.default_rng())
    for trial in range(5):
        session.run_trial(trial)
    assert np.allclose(session.weights, condition(protocol).weights["light"], rtol=1e-12)


def test_the_circuit_s_own_programs_compile(all_compiled):
    condition([PAIRED]), brain.learn_skill(2, 2), brain.respond([1, 0, 0], [0, 1, 0])
    assert all_compiled == {"run_trials", "_practise", "_follow"}


def test_python_can_take_over_in_the_middle_of_an_experiment(monkeypatch):
    def experiments():
        skill = brain.learn_skill(4, 2)
        return condition([PAIRED] * 4).weights["light"], skill.chosen, skill["dopamine"]

    expected, learn = experiments(), brain.Critic.learn

    def with_a_note(self, cortex, dopamine):
        learn(self, cortex, dopamine)
        if self.synapses.w.max() > 0.05:
            print("A synapse has grown.")

    monkeypatch.setattr(brain.Critic, "learn", with_a_note)
    for got, wanted in zip(experiments(), expected, strict=True):
        assert np.allclose(got, wanted, rtol=1e-12)


def test_spikes_come_at_the_recorded_rate():
    recording = condition([Trial(reward=0)])
    times = np.concatenate(recording.spikes(1, sweeps=1000))
    assert np.sum(times < 0) / 200 == pytest.approx(5, abs=0.6)
    assert np.sum((times > 60) & (times < 100)) / 40 == pytest.approx(23, abs=3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Trial(light=0, rewrad=100), "Did you mean reward"),
        (lambda: Trial(light=0, Reward=100), "Did you mean reward"),
        (lambda: Trial(light=(300, 100)), "end of light"),
        (lambda: Trial(light="0"), "finite number"),
        (lambda: Trial(reward=100, chance=50), "from 0 to 1"),
        (lambda: condition([Trial(light=0, reward=1.5)]), "multiple of dt"),
        (lambda: condition([Trial(light=0), Trial(Light=0)]), "letter case"),
        (lambda: condition([[PAIRED] * 2, OMITTED]), "one list"),
        (lambda: condition([]), "one list"),
        (lambda: condition(iter(lambda: PAIRED, None)), "at most 100,000"),
        (lambda: condition([Trial(reward=10_000)] * 100_000), "memory"),
        (lambda: brain.learn_skill(10**6), "memory"),
        (lambda: brain.Circuit(lesions="cerebellum"), "A lesion must be"),
        (lambda: brain.Circuit(dt=3), "multiple of dt"),
        (lambda: condition([PAIRED])["cerebellum"], "population must be"),
        (lambda: condition([PAIRED]).spikes(0), "from 1 to 1"),
    ],
)
def test_mistakes_are_refused_with_their_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_lesions_can_be_spelled_in_many_ways():
    spellings = ["Fast_Path, DOPAMINE", ["dopamine", " fast-path "], {"fast path", "dopamine"}]
    assert {brain.Circuit(lesions=x).lesions for x in spellings} == {("dopamine", "fast path")}
