"""The Gymnasium environment."""

import json
import os
import threading
import unittest
import warnings

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from phasewalk_gym import PhasewalkEnv, PhasewalkError
from support import COMMAND, SUM_IR, phasewalk

# It only catches a hang.
HANG_SECONDS = 120


class GymTest(unittest.TestCase):
    def make(self, **options):
        env = gymnasium.make("Phasewalk-v0", command=COMMAND, **options)
        self.addCleanup(env.close)
        return env.unwrapped

    def test_check_env(self):
        for space in ("Autophase", "Ir"):
            with self.subTest(space), warnings.catch_warnings():
                warnings.filterwarnings("error", module="gymnasium")
                # Counts have no upper bound, and the checker has no rules for text.
                warnings.filterwarnings(
                    "ignore", ".*(maximum value is infinity|standard Gymnasium)"
                )
                check_env(self.make(benchmark="gcd", observation_space=space))

    def test_an_episode_on_a_file(self):
        env = self.make(benchmark=SUM_IR, reward_space="IrInstructionCount", time_limit=2)
        observation, info = env.reset()
        self.assertEqual(info, {"benchmark": "benchmark://user-v0/sum.ll"})
        self.assertEqual((observation.dtype, observation.shape), (np.int64, (56,)))
        self.assertEqual(observation[51], 19)
        mem2reg = np.int64(env.action_names.index("-mem2reg"))
        self.assertEqual(env.step(mem2reg)[1:4], (9.0, False, False))
        self.assertEqual(env.step("instsimplify")[1:4], (1.0, False, True))

    def test_numpy_values_are_sent_as_numbers_and_lists(self):
        env = self.make(
            benchmark=SUM_IR,
            reward_space="IrInstructionCount",
            time_limit=np.int64(3),
            deadline=np.float32(20),
            minsize=np.True_,
        )
        self.assertEqual(env.reset()[1], {"benchmark": "benchmark://user-v0/sum.ll?minsize=1"})
        indices = np.array([env.action_names.index(name) for name in ("-mem2reg", "-instsimplify")])
        result = env.request("step", actions=indices)
        self.assertEqual((result["reward"], result["done"]), (10, False))
        self.assertTrue(env.step("dce")[3])

    def test_every_observation_is_in_its_space(self):
        env = self.make(benchmark="gcd")
        env.reset()
        for row in json.loads(phasewalk("list", "observations", "--json"))["observations"]:
            with self.subTest(row["name"]), warnings.catch_warnings():
                # A Sequence of scalars hands its elements to a Box as NumPy scalars.
                warnings.filterwarnings("ignore", ".*Casting input x")
                self.assertIn(env.observe(row["name"]), env.space_of(row["name"]))

    def test_a_failed_step_terminates_and_bad_input_raises(self):
        env = self.make(benchmark="gcd")
        first, _ = env.reset()
        with self.assertRaisesRegex(PhasewalkError, "out of range"):
            env.step(124)
        _, _, terminated, truncated, info = env.step("trigger-crash-module")
        self.assertEqual((terminated, truncated, info["error_type"]), (True, False, "abort"))
        np.testing.assert_array_equal(env.reset()[0], first)
        env.close()
        with self.assertRaisesRegex(PhasewalkError, "closed"):
            env.reset()

    def test_close_returns_while_forked_workers_hold_its_pipes(self):
        env = self.make(benchmark="gcd")
        makers = [lambda: PhasewalkEnv(command=COMMAND, benchmark="gcd")] * 2
        vector = gymnasium.vector.AsyncVectorEnv(makers, context="fork")
        self.addCleanup(vector.close)
        closing = threading.Thread(target=env.close, daemon=True)
        closing.start()
        closing.join(HANG_SECONDS)
        self.assertFalse(closing.is_alive())
        self.assertEqual(vector.reset()[0].shape, (2, 56))

    def test_a_forked_worker_that_closes_its_copy_leaves_the_original_open(self):
        env = self.make(benchmark="gcd")
        if (worker := os.fork()) == 0:
            env.close()
            os._exit(0)
        self.assertEqual(os.waitpid(worker, 0)[1], 0)
        self.assertEqual(env.reset()[0].shape, (56,))

    def test_what_cannot_start_says_why(self):
        with self.assertRaisesRegex(PhasewalkError, "Unknown bundled program 'nothing'"):
            PhasewalkEnv(command=COMMAND, benchmark="nothing")
        with self.assertRaisesRegex(PhasewalkError, "needs an observation_space"):
            PhasewalkEnv("llvm-v0", command=COMMAND)
        with self.assertRaisesRegex(PhasewalkError, "no-such-node is missing"):
            PhasewalkEnv(command=["no-such-node"])
