"""Simulates and predicts one member of the population."""

import csv
import dataclasses
import functools
import itertools
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

from population import Keys, Member

SHARES = (0.25, 0.5, 0.75, 0.9)
CURVE_SHARES = (1e-6, 0.2, 0.3, 0.4, 0.5, 0.6, 0.66, 0.72, 0.77, 0.82, 0.86, 0.9, 0.93, 0.96, 0.98, 0.999)
COSTLY_KINDS = {"long messages": 5, "request-reply": 4}
"""Their runs have so many times fewer samples."""

Row = dict[str, str]


@dataclass
class Simulated:
    loads: list[float]
    values: dict[str, list[float]]
    """By metric and then by load. It is infinite where there is none."""
    limit: float | None = None
    """A limit that is counted places the loads, but judges no model, and is left out."""
    shares: list[float] | None = None
    """Of the limit, by load."""


@dataclass
class Predicted:
    """Each list is by metric and then by load. It is infinite where there is no value."""

    values: dict[str, list[float]]
    lows: dict[str, list[float]]
    highs: dict[str, list[float]]
    limit: float
    band: str
    """The kind by which weft has drawn the band, if it has drawn one."""


def read_rows(file: Path) -> list[Row]:
    with file.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def column_of(rows: list[Row], metric: str, column: str) -> list[float]:
    by_point = {row["point"]: float(row.get(column) or "inf") for row in rows if row["metric"] == metric}
    return list(by_point.values())


class Trial:
    """The simulated values are kept in the folder, and used again."""

    def __init__(self, kind: str, member: Member, program: Path, folder: Path) -> None:
        self.kind = kind
        self.member = member
        self.program = program
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in member.files.items():
            (folder / name).write_text(text)
        kept = folder / "simulated.json"
        if not kept.exists() or json.loads(kept.read_text())["member"] != repr(member):
            kept.write_text(json.dumps({"member": repr(member), "found": dataclasses.asdict(self.simulate())}))
        self.simulated = Simulated(**json.loads(kept.read_text())["found"])
        self.predicted = self.predict(self.simulated.loads)

    def weft(self, command: str, more: Keys) -> list[Row]:
        scenario = self.folder / "scenario.yaml"
        scenario.write_text(json.dumps({"system": self.member.system, "parameters": self.member.keys} | more))
        flags = ["-q", "--no-report", "--jobs", "1", "-o", str(self.folder / command)]
        subprocess.run([str(self.program), command, str(scenario), *flags], check=True, stdout=subprocess.DEVNULL)
        return read_rows(self.folder / command / ("saturation.csv" if command == "saturate" else "results.csv"))

    def simulate(self) -> Simulated:
        """It has no loads if the search leaves an open bracket."""
        member = self.member
        rule = member.keys.get("switching", member.keys.get("fabric.switching"))
        samples = {"router": 150_000, "flow": 40_000, "ethernet": 40_000}.get(str(rule), 400_000)
        samples //= COSTLY_KINDS.get(self.kind, 1)
        result = Simulated(list(member.values), {})
        if not member.values:
            for effort in (1, 5):
                found = self.weft("saturate", {"run": {"precision": 0.02, "max_samples": effort * samples}})[0]
                if found["value"]:
                    break
            else:
                return result
            limit = float(found["value"])
            is_counted = found["note"].startswith("counted")
            result = Simulated([share * limit for share in SHARES], {}, None if is_counted else limit, list(SHARES))
        rows = self.weft("run", {"sweep": {member.along: result.loads}, "run": {"max_samples": samples}})
        result.values = {metric: column_of(rows, metric, "simulated") for metric in member.metrics}
        if member.along == "outstanding":
            most = self.weft("run", {"sweep": {"outstanding": [32]}, "run": {"samples": 5000}})
            throughputs = column_of(rows, "throughput", "simulated")
            limit = max(*throughputs, *column_of(most, "throughput", "simulated"))
            result.shares = [throughput / limit for throughput in throughputs]
        return result

    def predict(self, loads: list[float]) -> Predicted:
        if not loads:
            return Predicted({}, {}, {}, math.inf, "")
        different = sorted(set(loads))
        rows = self.weft("predict", {"sweep": {self.member.along: different}})
        rows = [row for row in rows if row["model"] == "refined"]
        details = [row for row in read_rows(self.folder / "predict" / "details.csv") if row["source"] == "refined"]

        def by_metric(column: str) -> dict[str, list[float]]:
            found = {(row["metric"], different[int(row["point"])]): float(row[column] or "inf") for row in rows}
            return {name: [found.get((name, load), math.inf) for load in loads] for name in self.member.metrics}

        return Predicted(by_metric("predicted"), by_metric("predicted_low"), by_metric("predicted_high"),
                         next((float(row["value"]) for row in details if row["table"] == "saturation"), math.inf),
                         next((row["item"] for row in details if row["table"] == "band"), ""))

    def errors(self, metric: str) -> list[float | None]:
        """By load, in percent. Infinite where the model is saturated or silent, and None with no simulated value."""
        pairs = zip(self.predicted.values.get(metric, []), self.simulated.values.get(metric, []))
        return [100 * (ours / real - 1) if 0 < real < math.inf else None for ours, real in pairs]

    def shares(self, otherwise: float) -> list[float]:
        """Of the limit, by load."""
        return self.simulated.shares or [otherwise] * len(self.simulated.loads)

    def limit_error(self) -> float | None:
        return 100 * (self.predicted.limit / self.simulated.limit - 1) if self.simulated.limit else None

    @functools.cached_property
    def curve(self) -> dict[str, list[tuple[float, float]]]:
        """By metric: the predicted values from next to no load up to the limit, as pairs of a load and a value."""
        limit = min(self.predicted.limit, 2 * self.simulated.loads[-1])
        loads = [limit * share for share in CURVE_SHARES]
        return {name: [*zip(loads, values), (limit, math.inf)] for name, values in self.predict(loads).values.items()}

    def load_errors(self) -> list[float | None]:
        """By load, in percent: how much more load the model needs to give the simulated value."""
        metric = self.member.metrics[0]

        def load_for(value: float) -> float:
            for (before, low), (after, high) in itertools.pairwise(self.curve[metric]):
                if low <= value < high:
                    # The inverse of a latency is nearer to a straight line.
                    return before + (after - before) * (1 / low - 1 / value) / (1 / low - 1 / high)
            return 0

        pairs = zip(self.simulated.loads, self.simulated.values.get(metric, []))
        return [100 * (load_for(value) / load - 1) if value < math.inf else None for load, value in pairs]

    def value_at(self, metric: str, load: float) -> float:
        """From the curve."""
        for (before, low), (after, high) in itertools.pairwise(self.curve[metric]):
            if before <= load < after and high < math.inf:
                return low + (high - low) * (load - before) / (after - before)
        return math.inf
