import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
COMMAND = ["node", str(CHECKOUT / "dist/cli.js")]
SUM_IR = CHECKOUT / "tests/support/sum.ll"


def phasewalk(*args):
    return subprocess.check_output([*COMMAND, *map(str, args)], encoding="utf-8")
