"""Phasewalk's observations and their spaces, as Gymnasium and NumPy have them."""

import base64
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from .process import Json, Process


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


def member_of(space: gymnasium.Space[Any], value: Any) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: member_of(member, value[key]) for key, member in space.items()}
    if isinstance(space, spaces.Sequence):
        row = space.feature_space
        return np.array(value, row.dtype).reshape(-1, *(row.shape or ()))
    if isinstance(space, Opaque):
        return base64.b64decode(value) if space.kind is bytes else value
    return np.array(value, space.dtype)


def describe_space(process: Process, name: str) -> gymnasium.Space[Any]:
    details = process.request("describe", name=name)
    return _space(details["space"], details["default"])
