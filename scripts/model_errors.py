#!/usr/bin/env python3
"""Measures the error of `refined` on a seeded population, for docs/theory/model-errors.md.

Simulated values are kept in the folder and used again, so after a change to a model only the predictions are made.
"""

import argparse
import math
import os
import statistics
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bands import measured_errors, quantile
from population import KINDS, member_of
from trial import SHARES, Trial

Groups = dict[str, list[Trial]]
Errors = list[float | None]

ROOT = Path(__file__).resolve().parent.parent
WITHOUT_PERCENTILES = ("flow", "mixed sizes")
BANDS = ROOT / "analytic" / "bands" / "measured_errors.inc"


def figure(percent: float) -> str:
    return f"{percent:.{1 if percent < 9.95 else 0}f}".replace("inf", "∞")


def summary(errors: Iterable[float | None]) -> str:
    sizes = [abs(error) for error in errors if error is not None]
    return f"{figure(statistics.median(sizes))}, {figure(quantile(sizes, 0.95))}" if sizes else ""


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def by_share(errors: list[Errors], shares: tuple[float, ...]) -> list[str]:
    return [summary(each[SHARES.index(share)] for each in errors if each) for share in shares]


def print_curves(groups: Groups, load_errors: dict[Trial, Errors]) -> None:
    def of_metric(trials: list[Trial], metric: str, shares: tuple[float, ...]) -> list[str]:
        return by_share([trial.errors(metric) for trial in trials], shares)

    def of_limit(trials: list[Trial]) -> str:
        return summary(trial.limit_error() for trial in trials) or "counted"

    print_table(["`latency`", *(f"{share:.0%}" for share in SHARES), "Limit", "Load at 75%", "Load at 90%"],
                ([kind, *of_metric(trials, "latency", SHARES), of_limit(trials),
                  *by_share([load_errors[trial] for trial in trials], SHARES[2:])] for kind, trials in groups.items()))
    metrics = ("latency_p50", "latency_p99")
    every = [trial for trial in groups["All"] if trial.kind not in WITHOUT_PERCENTILES]
    groups = {kind: trials for kind, trials in groups.items() if kind not in WITHOUT_PERCENTILES} | {"All": every}
    print_table(["Kind", *(f"`{metric}` at {share:.0%}" for metric in metrics for share in SHARES[1:3])],
                ([kind, *(cell for metric in metrics for cell in of_metric(trials, metric, SHARES[1:3]))]
                 for kind, trials in groups.items()))


def print_other_kinds(groups: Groups) -> None:
    def cell(trials: list[Trial], metric: str, takes: Callable[[float], bool]) -> str:
        return summary(error for trial in trials
                       for error, share in zip(trial.errors(metric), trial.shares(0)) if takes(share))

    print_table(["Kind", "Metric", "Up to 75% of any limit", "Past that"],
                ([kind, f"`{metric}`", cell(trials, metric, lambda share: share <= 0.75),
                  cell(trials, metric, lambda share: share > 0.75)]
                 for kind, trials in groups.items() for metric in trials[0].member.metrics))


def band_cells(trials: list[Trial]) -> list[str]:
    held: list[bool] = []
    widths = []
    for trial in trials:
        if not trial.predicted.band:
            continue
        metric = trial.member.metrics[0]
        predicted = trial.predicted
        points = zip(trial.simulated.values[metric], predicted.lows[metric], predicted.highs[metric],
                     predicted.values[metric], trial.shares(0.5))
        for real, low, high, value, share in points:
            if real < math.inf:
                held.append(low <= real <= high)
            if 0.375 < share < 0.625 and 0 < value < math.inf:
                widths.append(50 * (high - low) / value)
    without = sum(not trial.predicted.band for trial in trials if trial.simulated.loads)
    return [f"{sum(held)} of {len(held)}", f"{sum(held) / max(1, len(held)):.0%}",
            figure(statistics.median(widths or [math.inf])), str(without or "")]


def print_tables(trials: list[Trial], workers: ThreadPoolExecutor) -> None:
    groups = {kind: members for kind in KINDS if (members := [trial for trial in trials if trial.kind == kind])}
    curves = {kind: members for kind, members in groups.items() if members[0].member.metrics[0] == "latency"}
    others = {kind: members for kind, members in groups.items() if kind not in curves}
    curves["All"] = [trial for members in curves.values() for trial in members]
    print_curves(curves, dict(zip(curves["All"], workers.map(Trial.load_errors, curves["All"]))))
    print_other_kinds(others)
    print_table(["Kind", "Points in the band", "Share", "Half-width (%)", "Members with no band"],
                ([kind, *band_cells(members)] for kind, members in (groups | {"All": trials}).items()))
    for kind, members in groups.items():
        if left_out := sum(not trial.simulated.loads for trial in members):
            print(f"{kind}: {left_out} of {len(members)} are left out, as the search left an open bracket")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, nargs="+", default=[4], help="take others while you work on a model")
    parser.add_argument("--each", type=int, nargs="+", default=[16], help="members of each kind, for each seed")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS), metavar="KIND")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "weft")
    parser.add_argument("--folder", type=Path, default=ROOT / "results" / "model-errors")
    parser.add_argument("--write-bands", action="store_true", help="measure the bands anew, and print no tables")
    options = parser.parse_args()
    if options.write_bands and options.kinds != list(KINDS):
        parser.error("--write-bands needs all kinds")
    if len(options.seed) != len(options.each):
        parser.error("--each needs one number for each seed")

    def trial(kind: str, seed: int, number: int) -> Trial:
        folder = options.folder / f"{seed}-{kind.replace(' ', '-')}-{number}"
        return Trial(kind, member_of(kind, seed, number), options.program, folder)

    with ThreadPoolExecutor(os.cpu_count()) as workers:
        running = [workers.submit(trial, kind, seed, number) for seed, count in zip(options.seed, options.each)
                   for number in range(count) for kind in options.kinds]
        trials = [each.result() for each in running]
        if options.write_bands:
            BANDS.write_text(measured_errors(trials, options.seed, options.each))
        else:
            print_tables(trials, workers)


if __name__ == "__main__":
    main()
