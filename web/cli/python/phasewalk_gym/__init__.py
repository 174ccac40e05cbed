"""Phasewalk as Gymnasium environments. Importing this registers them as "Phasewalk-v0".

env = gymnasium.make("phasewalk_gym:Phasewalk-v0", benchmark="dijkstra", time_limit=45)
"""

import gymnasium

from .datasets import programs
from .env import PhasewalkEnv
from .observations import Opaque
from .process import PhasewalkError
from .vector import PhasewalkVectorEnv

__all__ = ["Opaque", "PhasewalkEnv", "PhasewalkError", "PhasewalkVectorEnv", "programs"]

gymnasium.register(
    "Phasewalk-v0",
    entry_point=f"{__name__}:PhasewalkEnv",
    vector_entry_point=f"{__name__}:PhasewalkVectorEnv",
)
