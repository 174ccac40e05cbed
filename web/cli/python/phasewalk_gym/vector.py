"""Many environments in one process, which one message steps on all the machine's cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from .datasets import Dataset
from .env import DEFAULT_PRESET, EpisodeChooser, make_environment
from .observations import describe_space, member_of
from .process import Json, PhasewalkError, Process

Flags = NDArray[np.bool_]


class PhasewalkVectorEnv(VectorEnv[Any, Any, Any]):
    """It takes the arguments of PhasewalkEnv. An episode that ends is reset by the next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(
        self,
        num_envs: int = 1,
        preset: str = DEFAULT_PRESET,
        command: Sequence[str] | None = None,
        dataset: Dataset | None = None,
        **options: Any,
    ) -> None:
        if num_envs < 1:
            raise PhasewalkError("num_envs is at least 1.")
        self.num_envs = num_envs
        self._process = Process(command)
        self._have_ended = [False] * num_envs
        try:
            self._chooser = EpisodeChooser(self._process, dataset, options)
            made, *_ = [make_environment(self._process, preset, options) for _ in range(num_envs)]
            self.single_observation_space = describe_space(self._process, made["observationSpace"])
        except PhasewalkError:
            self.close()
            raise
        self.action_names: list[str] = made["actionSpace"]["names"]
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def request(self, index: int, op: str, **fields: Any) -> Any:
        """Sends one of the environments any request of `phasewalk env`, such as "state"."""
        return self._process.request(op, env=index, **fields)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Json]:
        """`options` are for every episode. Its "benchmark" may be a list, with one for each."""
        super().reset(seed=seed)
        named = (options or {}).get("benchmark")
        each: list[Json | None] = [options] * self.num_envs
        if isinstance(named, list | tuple):
            each = [{**(options or {}), "benchmark": name} for name in named]
        observations, *_, infos = self._move(
            [self._chooser.choose(self.np_random, o) for o in each]
        )
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, Json]:
        moves = list(actions.tolist() if isinstance(actions, np.ndarray) else actions)
        for index, (move, has_ended) in enumerate(zip(moves, self._have_ended, strict=False)):
            if has_ended:
                moves[index] = self._chooser.choose(self.np_random, None)
            elif not isinstance(move, str | int):
                moves[index] = np.asarray(move).item()
        return self._move(moves)

    def _move(self, moves: list[Any]) -> tuple[Any, NDArray[np.float64], Flags, Flags, Json]:
        if len(moves) != self.num_envs:
            raise PhasewalkError(f"There are {self.num_envs} environments, not {len(moves)}.")
        result, tensor = self._process.exchange("stepMany", moves=moves)
        self._have_ended = result["done"]
        infos = _columns_of(result["infos"])
        truncated = infos.get("TimeLimit.truncated", np.zeros(self.num_envs, np.bool_))
        terminated = np.array(result["done"]) & ~truncated
        rewards = np.array(result["rewards"], np.float64)
        return self._batch(result, tensor), rewards, terminated, truncated, infos

    def _batch(self, result: Json, tensor: bytes) -> Any:
        single = self.single_observation_space
        rows = result.get("observations") or np.frombuffer(tensor).reshape(self.num_envs, -1)
        if isinstance(single, spaces.Box):
            return np.array(rows, single.dtype).reshape(self.num_envs, *single.shape)
        members = [member_of(single, row) for row in rows]
        return concatenate(single, members, create_empty_array(single, self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._process.close()


def _columns_of(infos: list[Json]) -> Json:
    """Gymnasium's form: an array for each key, and under `_key` whether each episode has it."""
    columns: Json = {}
    for key, example in {key: value for info in infos for key, value in info.items()}.items():
        is_text = isinstance(example, str)
        values = [info.get(key, None if is_text else type(example)()) for info in infos]
        columns[key] = np.array(values, object if is_text else None)
        columns[f"_{key}"] = np.array([key in info for info in infos])
    return columns
