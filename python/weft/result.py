"""What a command has found."""

import html
import importlib
import json
import math
import tempfile
from pathlib import Path
from typing import Any

from .program import call

Row = dict[str, Any]


def _with_infinity(row: Row) -> Row:
    """JSON has no infinity, so weft writes it as a text."""
    return {key: float(value) if value in ("inf", "-inf") and key != "case" else value for key, value in row.items()}


class Result:
    """Each table is a list with a dict per row of its CSV file. Numbers are in base units. An empty cell is None."""

    def __init__(self, output: str, folder: Path | None = None) -> None:
        found = json.loads(output, object_hook=_with_infinity)
        self.title: str = found["title"]
        self.folder: Path = folder or Path(found["folder"])
        self.scenario: dict[str, Any] = found["scenario"]
        self.findings: list[str] = found["findings"]
        self.rows: list[Row] = found["results"]
        self.saturation: list[Row] = found.get("saturation", [])
        self.designs: list[Row] = found.get("designs", [])
        self.best: Row | None = found.get("best")
        self.nearest: Row | None = found.get("nearest")
        self.measured: list[Row] = found.get("measured", [])
        self.values: dict[str, float] = found.get("values", {})
        self.undetermined: list[str] = found.get("undetermined", [])

    def frame(self) -> Any:
        """The rows as a pandas DataFrame."""
        return importlib.import_module("pandas").DataFrame(self.rows).fillna(math.nan)

    def report(self) -> str:
        """The report as HTML, with its plots inside."""
        if (drawn := self.folder / "report.html").exists():
            return drawn.read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as scratch:
            call(["report", str(self.folder), "--output", scratch])
            return (Path(scratch) / "report.html").read_text(encoding="utf-8")

    def _repr_html_(self) -> str:
        # In a frame, the report's styles leave the notebook alone.
        return f'<iframe srcdoc="{html.escape(self.report())}" width="100%" height="700" style="border: 0"></iframe>'

    def __repr__(self) -> str:
        return f"<weft.Result {self.title!r}: {len(self.rows)} rows in {self.folder}>"
