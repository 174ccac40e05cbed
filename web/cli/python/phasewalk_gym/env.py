"""One environment, with a process of its own."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from .datasets import Dataset, programs_to_draw
from .observations import describe_space, member_of
from .process import Json, PhasewalkError, Process, camel_case

DEFAULT_PRESET = "llvm-autophase-ic-v0"


def make_environment(process: Process, preset: str, options: Json) -> Json:
    made: Json = process.request("make", preset=preset, options=camel_case(options))
    if not (made["observationSpace"] and made["rewardSpace"]):
        raise PhasewalkError("Gymnasium needs an observation_space and a reward_space.")
    return made


class EpisodeChooser:
    """Gives each reset its options, with a program from the data set if there is one."""

    def __init__(self, process: Process, dataset: Dataset | None, options: Json) -> None:
        if dataset is not None and "benchmark" in options:
            raise PhasewalkError("Give either a benchmark or a dataset, not both.")
        self._programs = programs_to_draw(process, dataset)
        if dataset is not None and not self._programs:
            raise PhasewalkError("The dataset is empty.")

    def choose(self, random: np.random.Generator, options: Json | None) -> Json:
        given = camel_case(options or {})
        if not self._programs or "benchmark" in given:
            return given
        drawn = self._programs[random.integers(len(self._programs))]
        return {**given, "benchmark": drawn}


class PhasewalkEnv(gymnasium.Env[Any, Any]):
    """An action is an index of `action_names`, or a pass's name.

    `benchmark` is a bundled program, a URI or a file. With `dataset`, each episode has a program
    that is drawn from it. Other options are those of JavaScript's `make`, in snake case.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(
        self,
        preset: str = DEFAULT_PRESET,
        command: Sequence[str] | None = None,
        render_mode: str | None = None,
        dataset: Dataset | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = render_mode
        self._process = Process(command)
        self._described: dict[str, gymnasium.Space[Any]] = {}
        try:
            self._chooser = EpisodeChooser(self._process, dataset, options)
            made = make_environment(self._process, preset, options)
            self.action_names: list[str] = made["actionSpace"]["names"]
            self.action_space = spaces.Discrete(len(self.action_names))
            self.observation_space = self.space_of(made["observationSpace"])
        except PhasewalkError:
            self.close()
            raise

    def request(self, op: str, **fields: Any) -> Any:
        """Sends any request of `phasewalk env`, such as "undo" or "state", for its result."""
        return self._process.request(op, **fields)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Json]:
        """`options` may name another program: {"benchmark": "sha", "target": "x86-64"}."""
        super().reset(seed=seed)
        result = self.request("reset", options=self._chooser.choose(self.np_random, options))
        observation = member_of(self.observation_space, result["observation"])
        return observation, {"benchmark": result["benchmark"]}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        chosen = action if isinstance(action, str) else np.asarray(action).item()
        result = self.request("step", actions=[chosen])
        truncated = result["info"].get("TimeLimit.truncated", False)
        observation = member_of(self.observation_space, result["observation"])
        terminated = result["done"] and not truncated
        return observation, float(result["reward"]), terminated, truncated, result["info"]

    def observe(self, name: str) -> Any:
        """Any observation of the current state."""
        return member_of(self.space_of(name), self.request("observe", names=[name])[0])

    def render(self) -> Any:
        return self.observe("Ir") if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._process.close()

    def space_of(self, name: str) -> gymnasium.Space[Any]:
        """The space of any observation."""
        if name not in self._described:
            self._described[name] = describe_space(self._process, name)
        return self._described[name]
