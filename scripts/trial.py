"""Simulates and predicts one member of the population."""

import csv
import dataclasses
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

from population import Keys, Member

SHARES = (0.25, 0.5, 0.75, 0.9)
PERCENTILES = ("latency_p50", "latency_p99")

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
    values: dict[str, list[float]]
    lows: list[float]
    highs: list[float]
    limit: float
    band: str
    """The kind by which weft has drawn the band."""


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
        result = Simulated(list(member.values), {})
        if not member.values:
            for effort in (1, 4):
                found = self.weft("saturate", {"run": {"precision": 0.02, "max_samples": effort * samples}})[0]
                if found["value"]:
                    break
            else:
                return result
            limit = float(found["value"])
            is_counted = found["note"].startswith("counted")
            result = Simulated([share * limit for share in SHARES], {}, None if is_counted else limit, list(SHARES))
        rows = self.weft("run", {"sweep": {member.along: result.loads}, "run": {"max_samples": samples}})
        result.values = {metric: column_of(rows, metric, "simulated") for metric in (member.metric, *PERCENTILES)}
        if member.along == "outstanding":
            most = self.weft("run", {"sweep": {"outstanding": [64]}, "run": {"samples": 20_000}})
            throughputs = column_of(rows, "throughput", "simulated")
            limit = max(*throughputs, *column_of(most, "throughput", "simulated"))
            result.shares = [throughput / limit for throughput in throughputs]
        return result

    def predict(self, loads: list[float]) -> Predicted:
        if not loads:
            return Predicted({}, [], [], math.inf, "")
        rows = [row for row in self.weft("predict", {"sweep": {self.member.along: loads}}) if row["model"] == "refined"]
        details = [row for row in read_rows(self.folder / "predict" / "details.csv") if row["source"] == "refined"]
        metric = self.member.metric
        return Predicted({name: column_of(rows, name, "predicted") for name in (metric, *PERCENTILES)},
                         column_of(rows, metric, "predicted_low"), column_of(rows, metric, "predicted_high"),
                         next((float(row["value"]) for row in details if row["table"] == "saturation"), math.inf),
                         next((row["item"] for row in details if row["table"] == "band"), ""))

    def errors(self, metric: str) -> list[float | None]:
        """By load, in percent. Infinite where the model is saturated or silent, and None with no simulated value."""
        simulated = self.simulated.values.get(metric, [])
        predicted = self.predicted.values.get(metric) or [math.inf] * len(simulated)
        return [100 * (ours / real - 1) if 0 < real < math.inf else None for ours, real in zip(predicted, simulated)]

    def limit_error(self) -> float | None:
        return 100 * (self.predicted.limit / self.simulated.limit - 1) if self.simulated.limit else None
