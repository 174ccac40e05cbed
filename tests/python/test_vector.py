"""The vector environment, and data sets."""

import unittest

import gymnasium
import numpy as np
import phasewalk_gym
from phasewalk_gym import PhasewalkEnv, PhasewalkError
from support import COMMAND, SUM_IR


class VectorTest(unittest.TestCase):
    def make(self, count, **options):
        envs = gymnasium.make_vec("Phasewalk-v0", num_envs=count, command=COMMAND, **options)
        self.addCleanup(envs.close)
        return envs

    def test_it_gives_what_gymnasium_makes_of_single_environments(self):
        for space in ("Autophase", "IrInstructionCount", "InstCountNorm", "AutophaseDict", "Ir"):
            with self.subTest(space):
                options = {"benchmark": "gcd", "observation_space": space, "time_limit": 4}
                envs = self.make(2, **options)
                plain = self.make(2, vectorization_mode="sync", **options)
                np.testing.assert_equal(envs.reset(), plain.reset())
                envs.action_space.seed(1)
                for _ in range(11):
                    actions = envs.action_space.sample()
                    result = envs.step(actions)
                    np.testing.assert_equal(result, plain.step(actions))
                    self.assertIn(result[0], envs.observation_space)

    def test_a_crash_ends_only_its_own_episode(self):
        envs = self.make(5, benchmark=SUM_IR, reward_space="IrInstructionCount")
        envs.reset()
        envs.step(["mem2reg"] * 5)
        actions = ["instsimplify"] * 5
        actions[2] = "trigger-crash-module"
        _, rewards, terminated, _, infos = envs.step(actions)
        self.assertEqual(rewards.tolist(), [1, 1, -9, 1, 1])
        self.assertEqual(terminated.tolist(), [False, False, True, False, False])
        self.assertEqual(infos["error_type"][2], "abort")
        self.assertEqual(envs.step(["dce"] * 5)[0][:, 51].tolist(), [9, 9, 19, 9, 9])

    def test_a_bad_action_leaves_every_episode_as_it_was(self):
        envs = self.make(2, benchmark=SUM_IR, reward_space="IrInstructionCount")
        envs.reset()
        with self.assertRaisesRegex(PhasewalkError, "out of range"):
            envs.step(["mem2reg", 124])
        with self.assertRaisesRegex(PhasewalkError, "2 environments, not 1"):
            envs.step([0])
        self.assertEqual(envs.step(["mem2reg", "mem2reg"])[1].tolist(), [9, 9])
        self.assertEqual(envs.request(1, "state")["reward"], 9)

    def test_a_seed_fixes_the_programs_drawn_and_they_keep_their_options(self):
        envs = self.make(6, dataset="phasewalk-v1", target="x86-64", time_limit=1)
        drawn = envs.reset(seed=1)[1]["benchmark"].tolist()
        self.assertEqual(envs.reset(seed=1)[1]["benchmark"].tolist(), drawn)
        self.assertTrue(all(uri.endswith("?target=x86-64") for uri in drawn))
        envs.step([0] * 6)
        self.assertNotEqual(envs.step([0] * 6)[4]["benchmark"].tolist(), drawn)
        named = envs.reset(options={"benchmark": ["gcd", "sha"] * 3})[1]["benchmark"]
        self.assertRegex(named[3], "/sha")

    def test_data_sets_are_listed_and_drawn_from(self):
        test = phasewalk_gym.programs("debian-v1/test", command=COMMAND)
        self.assertLess(set(phasewalk_gym.programs("debian-v1/test", 5, command=COMMAND)), {*test})
        with PhasewalkEnv(command=COMMAND, dataset=[str(SUM_IR)]) as env:
            self.assertEqual(env.reset()[0][51], 19)
        with self.assertRaisesRegex(PhasewalkError, "no data set 'cbench-v1'"):
            PhasewalkEnv(command=COMMAND, dataset="cbench-v1")
