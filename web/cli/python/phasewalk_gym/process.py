"""A `phasewalk env` process, which answers each line of JSON with another."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_NEEDS_NODE = "Phasewalk needs Node 20.19, or 22.12 or later: https://nodejs.org"


class PhasewalkError(Exception):
    """Phasewalk refused a request, or has stopped."""


def camel_case(options: Json) -> Json:
    return {re.sub(r"_(.)", lambda m: m[1].upper(), key): value for key, value in options.items()}


def _as_json(value: Any) -> Any:
    """For what JSON lacks: NumPy's numbers and arrays, and paths."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _find(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise PhasewalkError(f"{program} is missing. {_NEEDS_NODE}")
    return path


def _default_command() -> list[str]:
    """The wheel holds Phasewalk. Without it, npm finds Phasewalk among the project's packages."""
    bundled = Path(__file__).parent / "engine/dist/cli.js"
    if not bundled.exists():
        return ["npm", "exec", "--no", "--offline", "--", "phasewalk"]
    version = subprocess.check_output([_find("node"), "--version"], text=True).strip()
    major, minor = map(int, re.findall(r"\d+", version)[:2])
    if not ((major == 20 and minor >= 19) or (major, minor) >= (22, 12)):
        raise PhasewalkError(f"Node is at {version}. {_NEEDS_NODE}")
    return ["node", str(bundled)]


def full_command(command: Sequence[str] | None = None) -> list[str]:
    program, *arguments = command or _default_command()
    return [_find(program), *arguments]


class Process:
    def __init__(self, command: Sequence[str] | None = None) -> None:
        self._process = subprocess.Popen(
            [*full_command(command), "env"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        # A forked worker that closes its copy must not end the process.
        self._owner = os.getpid()

    def exchange(self, op: str, **fields: Any) -> tuple[Any, bytes]:
        """Returns the request's result, and the bytes that follow it."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        if requests.closed:
            raise PhasewalkError("This environment is closed.")
        message = json.dumps({"op": op, **fields}, default=_as_json)
        try:
            # A process that has stopped shows as an empty reply.
            with suppress(BrokenPipeError):
                requests.write(f"{message}\n".encode())
                requests.flush()
            reply = json.loads(replies.readline() or "{}")
            tensor = replies.read(reply.get("bytes", 0))
        except KeyboardInterrupt:
            # The reply that is still to come would be taken for the next request's.
            self._process.terminate()
            raise
        if "error" in reply:
            raise PhasewalkError(reply["error"]["message"])
        if "result" not in reply:
            raise PhasewalkError(
                f"`phasewalk env` has stopped, with status {self._process.wait()}."
            )
        return reply["result"], tensor

    def request(self, op: str, **fields: Any) -> Any:
        return self.exchange(op, **fields)[0]

    def close(self) -> None:
        # Leaving the block closes the pipes and waits for the process. That alone would not end it
        # while workers that were forked since hold the pipes too.
        with suppress(BrokenPipeError), self._process, suppress(PhasewalkError):
            if os.getpid() == self._owner:
                self.request("exit")
