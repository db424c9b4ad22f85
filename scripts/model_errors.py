#!/usr/bin/env python3
"""Measures the error of `refined` on a seeded population of fabrics, for docs/theory/model-errors.md.

Simulated values are kept in the folder and used again, so after a change to a model only the predictions are made.
"""

import argparse
import csv
import json
import math
import os
import random
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Keys = dict[str, str | int | float]
Values = dict[str, float]

SHARES = (0.25, 0.5, 0.75, 0.9)
METRICS = ("latency", "latency_p50", "latency_p99")
RULES = ("store-and-forward", "wormhole", "router", "cut-through")
PLAIN_KINDS = (*RULES, "wormhole-clusters", "multicore-clusters")
KINDS = (*PLAIN_KINDS, "bursts", "small buffers")


@dataclass(frozen=True)
class Fabric:
    kind: str
    system: str
    keys: Keys


def draw_topology(draw: random.Random, rule: str) -> Keys:
    # Without virtual channels, a torus or a dragonfly could deadlock.
    cyclic = [] if rule == "wormhole" else ["torus", "dragonfly"]
    kind = draw.choice(["mesh", "fat-tree", "fat-tree", "hyperx", *cyclic])
    shape: Keys
    if kind == "fat-tree":
        trees = [(4, 3, 1), (4, 4, 1), (6, 3, 1), (8, 2, 1), (12, 2, 1), (6, 3, 2), (12, 2, 3)]
        ports, levels, taper = draw.choice(trees)
        shape = {"ports": ports, "levels": levels, "taper": taper}
    elif kind == "dragonfly":
        shape = {"hosts_per_switch": draw.randint(1, 3), "switches_per_group": draw.randint(3, 4), "global_links": 2}
    else:
        shape = {"size": draw.choice(["4x4", "5x5", "6x4", "8x8", "3x3x3"]), "hosts_per_switch": draw.choice([1, 1, 2])}
    routings = ["minimal", "minimal"]
    if rule != "wormhole" or kind == "fat-tree":
        routings.append("ecmp" if kind in ("fat-tree", "hyperx") else "valiant")
    return {"topology.kind": kind, "routing": draw.choice(routings)} | {f"topology.{key}": shape[key] for key in shape}


def draw_network(draw: random.Random, rule: str) -> Keys:
    keys: Keys = {"switching": rule, "link.bandwidth": "25 GB/s", "link.latency": draw.choice(["10 ns", "40 ns"])}
    if rule == "wormhole":
        keys |= {"message_size": 256 * draw.choice([3, 8, 32]), "buffer_flits": draw.choice([1, 2, 4, 16])}
        keys["link.latency"] = 0  # Such small buffers cover no wire.
    elif rule == "router":
        keys |= {"message_size": 256 * draw.choice([1, 2, 4, 8]), "buffer_flits": draw.choice([4, 8, 16])}
        keys |= {"link.latency": "10 ns", "virtual_channels": draw.choice([4, 6, 8])}
    else:
        keys["message_size"] = draw.choice([1024, 4096, 8192, 16384])
    if rule == "cut-through":
        keys["buffer_size"] = draw.choice(["enough", "32 KiB", "256 KiB"])
    return keys | draw_topology(draw, rule)


def draw_clusters(draw: random.Random, system: str) -> Keys:
    ports, levels = draw.choice([(4, 2), (4, 3), (6, 2), (8, 1), (8, 2)])
    keys: Keys = {"clusters": draw.choice([2, 4, 8, 16]), "ports": ports, "levels": levels}
    if system == "multicore-clusters":
        return keys | {"cores": draw.choice([1, 2, 4])}
    return keys | {"message_flits": draw.choice([3, 8, 32, 128]), "buffer_flits": draw.choice([1, 1, 4, 16])}


def draw_fabric(draw: random.Random, kind: str) -> Fabric:
    base = {"bursts": draw.choice(PLAIN_KINDS), "small buffers": "multicore-clusters"}.get(kind, kind)
    keys = draw_network(draw, base) if base in RULES else draw_clusters(draw, base)
    pattern = draw.choice(["uniform", "uniform", "uniform", "hotspot", "local", "random-permutation"])
    keys["traffic.pattern"] = pattern
    if pattern == "hotspot":
        keys["traffic.share"] = draw.choice([0.03, 0.1])
    if kind == "bursts":
        keys |= {"traffic.arrivals": "bursty", "traffic.burst": draw.choice([4, 10, 30])}
        keys["traffic.duty"] = draw.choice([0.1, 0.25, 0.5])
    if kind == "small buffers":
        keys["buffer_packets"] = draw.choice([1, 2, 2, 3, 4])
    return Fabric(kind, "network" if base in RULES else base, keys)


def population(seed: int, each: int) -> list[Fabric]:
    draw = random.Random(seed)
    return [draw_fabric(draw, kind) for _ in range(each) for kind in KINDS]


class Trial:
    """One fabric, simulated at shares of its simulated saturation load."""

    def __init__(self, fabric: Fabric, program: Path, folder: Path) -> None:
        self.fabric = fabric
        self.program = program
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        kept = folder / "simulated.json"
        if not kept.exists() or json.loads(kept.read_text()).get("fabric") != fabric.keys:
            kept.write_text(json.dumps({"fabric": fabric.keys, "values": self.simulate()}))
        self.simulated: Values = json.loads(kept.read_text())["values"]
        self.predicted = self.predict() if self.simulated else {}

    def weft(self, command: str, more: dict[str, object]) -> list[dict[str, str]]:
        scenario = self.folder / "scenario.yaml"
        scenario.write_text(json.dumps({"system": self.fabric.system, "parameters": self.fabric.keys} | more))
        flags = ["-q", "--no-report", "--jobs", "1", "-o", str(self.folder / command)]
        subprocess.run([str(self.program), command, str(scenario), *flags], check=True, stdout=subprocess.DEVNULL)
        return read_rows(self.folder / command / ("saturation.csv" if command == "saturate" else "results.csv"))

    def along_shares(self, command: str, limit: float, column: str, run: Keys) -> Values:
        rows = self.weft(command, {"sweep": {"rate": [share * limit for share in SHARES]}, "run": run})
        wanted = [row for row in rows if row["metric"] in METRICS and (command == "run" or row["model"] == "refined")]
        return {f"{row['metric']} {SHARES[int(row['point'])]}": float(row[column] or "inf") for row in wanted}

    def simulate(self) -> Values:
        """Empty if the search leaves an open bracket. A counted limit places the loads, but judges no model."""
        samples = 200_000 if self.fabric.keys.get("switching") in ("router", "cut-through") else 600_000
        for effort in (1, 4, 16):
            found = self.weft("saturate", {"run": {"precision": 0.02, "max_samples": effort * samples}})[0]
            if found["value"]:
                break
        else:
            return {}
        limit = float(found["value"])
        values = {"full load": limit} | self.along_shares("run", limit, "simulated", {"max_samples": 2 * samples})
        return values if found["note"].startswith("counted") else values | {"limit": limit}

    def predict(self) -> Values:
        values = self.along_shares("predict", self.simulated["full load"], "predicted", {})
        rows = read_rows(self.folder / "predict" / "details.csv")
        limits = [float(row["value"]) for row in rows if row["table"] == "saturation" and row["source"] == "refined"]
        return values | {"limit": limits[0] if limits else math.inf}

    def error(self, name: str) -> float | None:
        """Infinite where the model is saturated or silent. None where the simulation has no value."""
        if not math.isfinite(self.simulated.get(name, math.inf)):
            return None
        return 100 * (self.predicted.get(name, math.inf) / self.simulated[name] - 1)


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def summary(trials: list[Trial], name: str) -> str:
    sizes = sorted(abs(error) for trial in trials if (error := trial.error(name)) is not None)
    if not sizes:
        return "counted" if name == "limit" and any(trial.simulated for trial in trials) else ""
    figures = statistics.median(sizes), sizes[math.ceil(0.95 * len(sizes)) - 1]
    return ", ".join(f"{figure:.{1 if figure < 9.95 else 0}f}".replace("inf", "∞") for figure in figures)


def print_tables(trials: list[Trial]) -> None:
    groups = {kind: [trial for trial in trials if trial.fabric.kind == kind] for kind in KINDS}
    for metric in METRICS:
        columns = {f"{share:.0%}": f"{metric} {share}" for share in SHARES}
        if metric == "latency":
            columns["Saturation"] = "limit"
        print(f"| `{metric}` | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
        for label, members in groups.items():
            print(f"| {label} | {' | '.join(summary(members, name) for name in columns.values())} |")
        print()
    for kind, members in groups.items():
        if left_out := sum(not trial.simulated for trial in members):
            print(f"{kind}: {left_out} of {len(members)} are left out, as the search left an open bracket")


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="take another while you work on a model")
    parser.add_argument("--each", type=int, default=18, help="fabrics of each kind")
    parser.add_argument("--program", type=Path, default=root / "build" / "weft")
    parser.add_argument("--folder", type=Path, default=root / "results" / "model-errors")
    options = parser.parse_args()
    fabrics = population(options.seed, options.each)

    def trial(number: int) -> Trial:
        return Trial(fabrics[number], options.program, options.folder / f"{options.seed}-{number}")

    with ThreadPoolExecutor(os.cpu_count()) as workers:
        print_tables(list(workers.map(trial, range(len(fabrics)))))


if __name__ == "__main__":
    main()
