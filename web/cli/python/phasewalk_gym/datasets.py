"""The programs of data sets."""

import os
from collections.abc import Sequence
from contextlib import closing

from .process import Process

Dataset = str | os.PathLike[str] | Sequence[str]

# A generator has too many programs to list, so episodes draw from this many of them.
_MOST_DRAWN_FROM = 100_000


def programs(
    dataset: str | os.PathLike[str],
    sample: int | None = None,
    seed: int = 0,
    command: Sequence[str] | None = None,
) -> list[str]:
    """The URIs of a data set's or a folder's programs, or of a seeded sample of them."""
    fields = {} if sample is None else {"sample": sample, "seed": seed}
    with closing(Process(command)) as process:
        return list(process.request("programs", dataset=dataset, **fields))


def programs_to_draw(process: Process, dataset: Dataset | None) -> list[str]:
    if isinstance(dataset, str | os.PathLike):
        return list(process.request("programs", dataset=dataset, sample=_MOST_DRAWN_FROM))
    return list(dataset or [])
