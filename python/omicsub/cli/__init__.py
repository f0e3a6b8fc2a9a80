"""The command line. `commands` is imported late, so that --help loads nothing heavy."""

from __future__ import annotations

import re
import shlex
import sys
import warnings
from collections.abc import Sequence

from omicsub.cli.arguments import parse
from omicsub.errors import InputError
from omicsub.signals import exiting_on_signals

FLAGS = {"kinds": "kind", "covariates": "covariate", "n_jobs": "jobs", "files": "file"}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        arguments = parse(words)
        arguments.call = shlex.join(["omicsub", *words])
        from omicsub.cli import commands

        with exiting_on_signals(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(
                f"omicsub: warning: {spelled_for_shell(str(message))}", file=sys.stderr
            )
            commands.execute(arguments)
    except (InputError, MemoryError, OSError) as error:
        print(f"omicsub: error: {spelled_for_shell(str(error)) or 'out of memory.'}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("omicsub: interrupted.", file=sys.stderr)
        return 130
    return 0


def spelled_for_shell(message: str) -> str:
    """Messages name an option as `patients_in`; here it is --patients-in."""
    return re.sub(r"`([a-z_]+)`", lambda name: "--" + FLAGS.get(name[1], name[1]).replace("_", "-"), message)
