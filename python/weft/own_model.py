"""A Python function as a model: its predictions become a table that `weft validate` reads."""

import csv
import io
import math
from collections.abc import Callable, Mapping
from typing import Any

from .result import Result

Model = Callable[[dict[str, Any]], Mapping[str, float]]


def dotted(keys: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in keys.items():
        flat |= dotted(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


def predictions_csv(model: Model, result: Result) -> str:
    scenario = result.scenario
    columns = list(result.rows[0])
    swept = columns[1:columns.index("metric")]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*swept, "metric", "predicted"])
    for row in {row["point"]: row for row in result.rows}.values():
        case = scenario["cases"][row["case"]] if "case" in swept else {}
        parameters = dotted(scenario["parameters"]) | dotted(case) | {key: row[key] for key in swept}
        predicted = model(parameters)
        if not isinstance(predicted, Mapping):
            raise TypeError(f"a model returns a dict such as {{'latency': 2e-6}}, not {predicted!r}")
        for metric, value in predicted.items():
            table.writerow([*(row[key] for key in swept), metric, "" if math.isnan(value) else float(value)])
    return text.getvalue()
