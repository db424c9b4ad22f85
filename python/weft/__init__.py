"""Runs weft, the interconnect simulator. The program is the one that WEFT names, or else `weft` on the PATH."""

from .commands import calibrate, describe, load, optimise, predict, run, saturate
from .program import Error, InputError
from .result import Result

__all__ = ["Error", "InputError", "Result", "calibrate", "describe", "load", "optimise", "predict", "run", "saturate"]
