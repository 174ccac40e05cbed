"""`python -m phasewalk_gym` is the command `phasewalk`, for those who have only the wheel."""

import os
import sys

from .process import PhasewalkError, full_command

try:
    command = full_command()
except PhasewalkError as error:
    sys.exit(f"phasewalk: {error}")
os.execv(command[0], [*command, *sys.argv[1:]])
