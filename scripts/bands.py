"""Measures the errors from which weft draws the bands round `refined`, as in analytic/bands/bands.cpp."""

import dataclasses
import math
import statistics
from dataclasses import dataclass

from trial import Trial

HELD = 0.98
"""Of the points that a band is measured on. Others fare worse, and it is to hold 90% of them."""
LEAST_ERROR = 0.01
"""The runs are no more precise."""
LEAST_WAITS_ERROR = 0.05
"""So few members may all happen to fit more closely than the next one will."""
WIDER_LIMITS = (0, 0.02, 0.04, 0.06, 0.09, 0.12)


def quantile(numbers: list[float], share: float) -> float:
    return sorted(numbers)[max(0, math.ceil(share * len(numbers)) - 1)]


@dataclass(frozen=True)
class MeasuredError:
    of_value: float
    of_waits: float
    lowest_limit: float
    highest_limit: float


@dataclass(frozen=True)
class Point:
    simulated: float
    predicted: float
    idle: float
    low: float
    high: float
    """The last two are the predictions with the limit moved."""

    def width(self, error: MeasuredError) -> float:
        """Over the prediction, and at most 2."""
        ends = (self.low, self.high)
        margins = sum(error.of_value * end + error.of_waits * abs(end - self.idle) for end in ends)
        return min(2, (self.high - self.low + margins) / self.predicted) if self.high < math.inf else 2

    def nearest(self) -> float:
        return min(max(self.simulated, self.low), self.high)

    def waits_error(self, of_value: float) -> float:
        """The least that puts the simulated value into the band."""
        rest = abs(self.simulated - self.nearest()) - of_value * self.nearest() * (1 + 1e-9)
        waits = abs(self.nearest() - self.idle)
        return 0 if rest <= 0 else rest / waits if waits > 0 else math.inf


def points_of(trial: Trial, metric: str, lowest: float, highest: float) -> list[Point]:
    points = []
    values = trial.predicted.values[metric]
    for load, real, value in zip(trial.simulated.loads, trial.simulated.values[metric], values):
        idle = values[0] if trial.member.along == "outstanding" else value
        low = high = value
        if trial.member.along == "rate":
            idle = trial.curve[metric][0][1]
            moved = [value if factor == 1 else idle + (trial.value_at(metric, load / factor) - idle) * factor
                     for factor in (highest, lowest)]
            low, high = min(value, moved[0]), max(value, moved[1])
        if 0 < real < math.inf and 0 < low < math.inf:
            points.append(Point(real, value, idle, low, high))
    return points


def narrowest_error(trials: list[Trial], metric: str) -> MeasuredError | None:
    """Of all that hold enough points and the measured limits, it is that with the least mean width."""
    limits = [trial.simulated.limit / trial.predicted.limit for trial in trials
              if trial.simulated.limit and trial.predicted.limit < math.inf]
    wider = WIDER_LIMITS if limits else (0,)
    ranges = [(min(1, quantile(limits or [1], 0.05)) - down, max(1, quantile(limits or [1], 0.95)) + up)
              for down in wider for up in wider]
    least = LEAST_WAITS_ERROR if trials[0].member.along in ("rate", "outstanding") else 0
    widths = {}
    for lowest, highest in ranges:
        points = [point for trial in trials for point in points_of(trial, metric, lowest, highest)]
        for of_value in sorted({max(LEAST_ERROR, abs(point.simulated / point.nearest() - 1)) for point in points}):
            of_waits = max(least, quantile([point.waits_error(of_value) for point in points], HELD))
            if of_waits < math.inf:
                error = MeasuredError(of_value, of_waits, lowest, highest)
                finite = (point for point in points if point.predicted < math.inf)
                widths[error] = statistics.geometric_mean(point.width(error) for point in finite)
    return min(widths, key=lambda error: widths[error]) if widths else None


def measured_errors(trials: list[Trial], seeds: list[int], counts: list[int]) -> str:
    """The text of analytic/bands/measured_errors.inc."""
    command = ["scripts/model_errors.py", "--seed", *seeds, "--each", *counts, "--write-bands"]
    lines = [f"// Written by {' '.join(map(str, command))}."]
    for kind in sorted({trial.predicted.band for trial in trials} - {""}):
        members = [trial for trial in trials if trial.predicted.band == kind]
        for metric in members[0].member.metrics:
            if error := narrowest_error(members, metric):
                numbers = ", ".join(f"{number:.3f}" for number in dataclasses.astuple(error))
                lines.append(f'{{"{kind}", "{metric}", {numbers}}},')
    return "\n".join(lines) + "\n"
