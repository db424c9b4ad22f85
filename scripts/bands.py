"""Measures the errors from which weft draws the bands round `refined`, as in analytic/bands/bands.cpp."""

import math
from dataclasses import dataclass

from trial import Trial

HELD = 0.98
"""Of the points that the band is measured on. Others fare worse, and it is to hold 90% of them."""
LEAST_ERROR = 0.01
"""The runs are no more precise."""


def quantile(numbers: list[float], share: float) -> float:
    return sorted(numbers)[max(0, math.ceil(share * len(numbers)) - 1)]


@dataclass(frozen=True)
class Miss:
    """By how much a simulated value lies outside of what the error of the limit explains."""

    distance: float
    value: float
    waits: float


def misses_of(trial: Trial, metric: str, lowest: float, highest: float) -> list[Miss]:
    loads = trial.simulated.loads
    values = trial.predicted.values[metric]
    idle_load = {"rate": 1e-6 * loads[0], "outstanding": 1}.get(trial.member.along)
    idles = values if idle_load is None else trial.predict([idle_load] * len(loads)).values[metric]

    def if_limit_were(factor: float) -> list[float]:
        moved = values if factor == 1 else trial.predict([load / factor for load in loads]).values[metric]
        return [idle + (value - idle) * factor for idle, value in zip(idles, moved)]

    misses = []
    for real, value, idle, low, high in zip(trial.simulated.values[metric], values, idles, if_limit_were(highest),
                                            if_limit_were(lowest)):
        nearest = min(max(real, min(value, low)), max(value, high))
        if 0 < real < math.inf and 0 < nearest < math.inf:
            misses.append(Miss(abs(real - nearest), nearest, abs(nearest - idle)))
    return misses


def narrowest_errors(misses: list[Miss]) -> tuple[float, float]:
    """Of the value and of the waits. Of all pairs that hold enough points, it is that with the least mean width."""

    def of_waits(of_value: float) -> float:
        rests = [(miss.distance - of_value * miss.value * (1 + 1e-9), miss.waits) for miss in misses]
        return quantile([0 if rest <= 0 else rest / waits if waits > 0 else math.inf for rest, waits in rests], HELD)

    def width(errors: tuple[float, float]) -> float:
        return errors[0] + errors[1] * sum(miss.waits / miss.value for miss in misses) / len(misses)

    candidates = {max(LEAST_ERROR, miss.distance / miss.value) for miss in misses}
    return min((pair for each in sorted(candidates) if (pair := (each, of_waits(each)))[1] < math.inf), key=width)


def rows_of(kind: str, trials: list[Trial]) -> list[str]:
    limits = [trial.simulated.limit / trial.predicted.limit for trial in trials
              if trial.simulated.limit and trial.predicted.limit < math.inf]
    lowest, highest = min(1, quantile(limits or [1], 0.05)), max(1, quantile(limits or [1], 0.95))
    lowest, highest = round(lowest, 3), round(highest, 3)
    rows = []
    for metric in trials[0].member.metrics:
        if misses := [miss for trial in trials for miss in misses_of(trial, metric, lowest, highest)]:
            of_value, of_waits = (math.ceil(1000 * error) / 1000 for error in narrowest_errors(misses))
            rows.append(f'{{"{kind}", "{metric}", {of_value}, {of_waits}, {lowest}, {highest}}},')
    return rows


def measured_errors(trials: list[Trial], seed: int, each: int) -> str:
    """The text of analytic/bands/measured_errors.inc."""
    lines = [f"// Written by scripts/model_errors.py --seed {seed} --each {each} --write-bands."]
    for kind in sorted({trial.predicted.band for trial in trials} - {""}):
        lines += rows_of(kind, [trial for trial in trials if trial.predicted.band == kind])
    return "\n".join(lines) + "\n"
