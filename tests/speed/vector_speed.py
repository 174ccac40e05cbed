"""Steps a second from Python, on the same random episodes, each way in newly started processes."""

import statistics
import sys
import time

import gymnasium
import numpy as np
import phasewalk_gym

WIDTH, LENGTH, ROUNDS = 32, 45, 8
OPTIONS = {"time_limit": LENGTH}
ACTIONS = np.random.default_rng(0).integers(124, size=(ROUNDS, LENGTH, WIDTH))


def one_process(programs):
    with phasewalk_gym.PhasewalkEnv(**OPTIONS) as env:
        began, totals = time.perf_counter(), np.zeros((ROUNDS, WIDTH))
        for turn, lane in np.ndindex(ROUNDS, WIDTH):
            env.reset(options={"benchmark": programs[lane]})
            for action in ACTIONS[turn, :, lane]:
                _, reward, terminated, _, _ = env.step(action)
                totals[turn, lane] += reward
                if terminated:
                    break
        return time.perf_counter() - began, totals


def vector(programs):
    envs = gymnasium.make_vec("Phasewalk-v0", num_envs=WIDTH, **OPTIONS)
    began, totals = time.perf_counter(), np.zeros((ROUNDS, WIDTH))
    for turn in range(ROUNDS):
        envs.reset(options={"benchmark": programs})
        goes_on = np.ones(WIDTH, bool)
        for actions in ACTIONS[turn]:
            _, rewards, terminated, _, _ = envs.step(actions)
            totals[turn] += rewards * goes_on
            goes_on &= ~terminated
    seconds = time.perf_counter() - began
    envs.close()
    return seconds, totals


def main():
    drawn = phasewalk_gym.programs("debian-v1/test", sample=WIDTH)
    vector_ratios = []
    print(f"\nPython: {ACTIONS.size:,} steps in episodes of {LENGTH}, in steps a second\n")
    for name, programs in {"dijkstra": ["dijkstra"] * WIDTH, "debian-v1/test": drawn}.items():
        (plain, expected), (fast, totals) = one_process(programs), vector(programs)
        # A pass that depends on addresses may take an episode elsewhere.
        if np.isclose(totals, expected).mean() < 0.9:
            sys.exit("The two ways gave different rewards.")
        vector_ratios.append(plain / fast)
        rates = f"one environment {ACTIONS.size / plain:,.0f}, vector {ACTIONS.size / fast:,.0f}"
        print(f"{name}: {rates}, {plain / fast:.2f} times as fast")
    print(f"geometric mean: {statistics.geometric_mean(vector_ratios):.2f}")


main()
