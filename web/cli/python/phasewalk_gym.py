"""Phasewalk as a Gymnasium environment. It talks to a `phasewalk env` process of its own.

env = gymnasium.make("phasewalk_gym:Phasewalk-v0", benchmark="dijkstra", time_limit=45)
"""

import base64
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

Json = dict[str, Any]


class PhasewalkError(Exception):
    """Phasewalk refused a request, or has stopped."""


class Opaque(gymnasium.Space[Any]):
    """Text, bytes or a list of texts, of any length."""

    def __init__(self, kind: type) -> None:
        super().__init__()
        self.kind = kind

    def contains(self, x: object) -> bool:
        return isinstance(x, self.kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.kind is self.kind

    def __repr__(self) -> str:
        return f"Opaque({self.kind.__name__})"


def _box(low: Any, high: Any, shape: Sequence[int], dtype: str) -> spaces.Box:
    def bound(given: Any) -> Any:
        return np.array(given, float).reshape(shape) if isinstance(given, list) else float(given)

    if dtype == "bool":
        return spaces.Box(0, 1, shape, np.int8)
    return spaces.Box(bound(low), bound(high), shape, np.dtype(dtype).type)


def _space(described: Json, default: Any) -> gymnasium.Space[Any]:
    """`default` is a member, which shows how wide the rows of a sequence are."""
    kind, dtype = described["kind"], described.get("dtype", "")
    if kind == "Dict":
        members = [(key, _space(member, default[key])) for key, member in described["members"]]
        return spaces.Dict(members)
    if kind == "Box":
        return _box(described["low"], described["high"], described["shape"], dtype)
    if kind == "Scalar":
        return _box(described.get("min", "-inf"), described.get("max", "inf"), (), dtype)
    if dtype in ("str", "bytes"):
        return Opaque(bytes if dtype == "bytes" else type(default))
    limits = described.get("scalarRange", {})
    row = _box(limits.get("min", "-inf"), limits.get("max", "inf"), np.shape(default)[1:], dtype)
    return spaces.Sequence(row, stack=True)


def _member(space: gymnasium.Space[Any], value: Any) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _member(member, value[key]) for key, member in space.items()}
    if isinstance(space, spaces.Sequence):
        row = space.feature_space
        return np.array(value, row.dtype).reshape(-1, *(row.shape or ()))
    if isinstance(space, Opaque):
        return base64.b64decode(value) if space.kind is bytes else value
    return np.array(value, space.dtype)


def _camel_case(options: Json) -> Json:
    return {re.sub(r"_(.)", lambda m: m[1].upper(), key): value for key, value in options.items()}


class PhasewalkEnv(gymnasium.Env[Any, Any]):
    """An action is an index of `action_names`, or a pass's name.

    `benchmark` is a bundled program or a file, and `command` starts Phasewalk. Other options are
    those of JavaScript's `make`, in snake case.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(
        self,
        preset: str = "llvm-autophase-ic-v0",
        command: Sequence[str] = ("npm", "exec", "--no", "--offline", "--", "phasewalk"),
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = render_mode
        program = shutil.which(command[0])
        if program is None:
            raise PhasewalkError(
                f"{command[0]} is missing. Phasewalk needs Node 20.19, or 22.12 or later."
            )
        self._process = subprocess.Popen(
            [program, *command[1:], "env"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        # A forked worker that closes its copy must not end the process.
        self._owner = os.getpid()
        self._described: dict[str, gymnasium.Space[Any]] = {}
        try:
            made = self.request("make", preset=preset, options=_camel_case(options))
            if not (made["observationSpace"] and made["rewardSpace"]):
                raise PhasewalkError("Gymnasium needs an observation_space and a reward_space.")
            self.action_names: list[str] = made["actionSpace"]["names"]
            self.action_space = spaces.Discrete(len(self.action_names))
            self.observation_space = self.space_of(made["observationSpace"])
        except PhasewalkError:
            self.close()
            raise

    def request(self, op: str, **fields: Any) -> Any:
        """Sends any request of `phasewalk env`, such as "undo" or "state", for its result."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        if requests.closed:
            raise PhasewalkError("This environment is closed.")
        message = json.dumps({"op": op, **fields}, default=str)
        # A process that has stopped shows as an empty reply.
        with suppress(BrokenPipeError):
            print(message, file=requests, flush=True)
        try:
            line = replies.readline()
        except KeyboardInterrupt:
            # The reply that is still to come would be taken for the next request's.
            self._process.terminate()
            raise
        if not line:
            raise PhasewalkError(
                f"`phasewalk env` has stopped, with status {self._process.wait()}."
            )
        reply = json.loads(line)
        if "error" in reply:
            raise PhasewalkError(reply["error"]["message"])
        return reply["result"]

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Json]:
        """`options` may name another program: {"benchmark": "sha", "target": "x86-64"}."""
        super().reset(seed=seed)
        result = self.request("reset", options=_camel_case(options or {}))
        observation = _member(self.observation_space, result["observation"])
        return observation, {"benchmark": result["benchmark"]}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        chosen = action if isinstance(action, str) else np.asarray(action).item()
        result = self.request("step", actions=[chosen])
        truncated = result["info"].get("TimeLimit.truncated", False)
        observation = _member(self.observation_space, result["observation"])
        terminated = result["done"] and not truncated
        return observation, float(result["reward"]), terminated, truncated, result["info"]

    def observe(self, name: str) -> Any:
        """Any observation of the current state."""
        return _member(self.space_of(name), self.request("observe", names=[name])[0])

    def render(self) -> Any:
        return self.observe("Ir") if self.render_mode == "ansi" else None

    def close(self) -> None:
        # Leaving the block closes the pipes and waits for the process. That alone would not end it
        # while workers that were forked since hold the pipes too.
        with suppress(BrokenPipeError), self._process, suppress(PhasewalkError):
            if os.getpid() == self._owner:
                self.request("exit")

    def space_of(self, name: str) -> gymnasium.Space[Any]:
        """The space of any observation."""
        if name not in self._described:
            details = self.request("describe", name=name)
            self._described[name] = _space(details["space"], details["default"])
        return self._described[name]


gymnasium.register("Phasewalk-v0", entry_point=f"{__name__}:PhasewalkEnv")
