"""Every algorithm of the course. Read the files in this order; the numbers are the notebooks'.

00  loop.py               The agent-environment loop
    base.py               What an agent is, and one that follows a fixed policy
01  backups.py            The Bellman equations as updates
02  direct_estimation.py  Averaging the rewards-to-go
03  learned_model.py      A model made of counts
    passive_adp.py        Solving that model
    prioritised.py        Solving only the parts that have changed
04  schedules.py          Step sizes that fall
    td.py                 Constant-α Monte Carlo, and TD(0)
05  exploration.py        Greedy, ε-greedy, softmax, optimism and UCB
    active.py             An agent that chooses its own actions
    active_adp.py         Active ADP, and active TD
06  q_learning.py         Q-learning and SARSA
07  traces.py             Eligibility traces
    td_lambda.py          TD(λ), SARSA(λ) and Q(λ)
08  features.py           Ways to describe a state by numbers
    linear.py             Monte Carlo, TD(λ), Q-learning and SARSA with weights
10  actor_critic.py       An actor and a critic
12  rescorla_wagner.py    How likely a run of choices is
13  vector_features.py    Features of states that are vectors
    network.py            A neural network, its gradient, and Adam
    dqn.py                Deep Q-learning
    reinforce.py          The policy gradient

States and actions are numbers from 0: `s`, `a` and `s_next`. A step pays `r`, and if it `ended` the
episode, nothing follows it. `U` is a state's utility, `Q` an action's value, and `N` a visit count.
In notebook 13's worlds, a state is an array of real numbers instead.
"""
