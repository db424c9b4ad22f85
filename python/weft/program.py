"""Calls the program, and turns its failures into exceptions."""

import os
import subprocess

MODEL_FAILS = 1
BAD_INPUT = 2


class Error(Exception):
    """weft could not do what was asked. The text is weft's own message."""


class InputError(Error, ValueError):
    """A mistake in the scenario, or in a file that it names."""


def call(arguments: list[str], stdin: str = "", allows_failing_model: bool = False) -> tuple[str, str]:
    """Returns what it has written to standard output and to standard error."""
    program = os.environ.get("WEFT", "weft")
    try:
        done = subprocess.run([program, *arguments, "--quiet"], input=stdin, capture_output=True, encoding="utf-8")
    except OSError as error:
        raise Error(f"cannot start {program}: {error.strerror}; install weft, or set WEFT to its path") from None
    if done.returncode == BAD_INPUT:
        raise InputError(done.stderr.strip())
    if done.returncode != 0 and not (allows_failing_model and done.returncode == MODEL_FAILS):
        raise Error(done.stderr.strip() or f"weft ended with status {done.returncode}")
    return done.stdout, done.stderr.strip()
