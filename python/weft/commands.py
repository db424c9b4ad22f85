"""One function for each command."""

import hashlib
import json
import os
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .own_model import Model, predictions_csv
from .program import call
from .result import Result

Location = str | os.PathLike[str]
Scenario = Mapping[str, Any] | Location
Settings = Mapping[str, Any] | None

USUAL_ROOT = Path("results/python")


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _plain(value: Any) -> Any:
    """For what json does not know: paths, ranges, and NumPy's numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _as_yaml(value: Any) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _own_folder(name: str) -> Path:
    """Different calls get different folders, which share one store of simulated points."""
    store = USUAL_ROOT / ".points"
    records = USUAL_ROOT / name / ".weft"
    store.mkdir(parents=True, exist_ok=True)
    records.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (records / "points").symlink_to(os.path.relpath(store, records))
    return records.parent


def _command(name: str, scenario: Scenario, settings: Settings, folder: Location | None, **flags: object) -> Result:
    if isinstance(scenario, Mapping):
        file, stdin = "-", _as_yaml(dict(scenario))
        content = stdin.encode()
    else:
        file, stdin = os.path.abspath(scenario), ""
        content = Path(file).read_bytes() if os.path.isfile(file) else b""
    arguments = [name, file, "--json", *(f"--set={key}={_as_yaml(value)}" for key, value in (settings or {}).items())]
    arguments += [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    folder = folder or _own_folder(f"{name}-{_digest(arguments, content)}")
    output, cautions = call([*arguments, f"--output={os.fspath(folder)}"], stdin)
    if cautions:
        warnings.warn(cautions, stacklevel=3)
    return Result(output)


def _judged(result: Result, models: Mapping[str, Model] | None) -> Result:
    if not models:
        return result
    tables = {name: predictions_csv(model, result) for name, model in models.items()}
    arguments = ["validate", str(result.folder), "--json"]
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, table) in enumerate(tables.items()):
            file = Path(scratch) / f"model-{number}.csv"
            file.write_text(table, encoding="utf-8")
            arguments.append(f"--model={name}={file}")
        return Result(call([*arguments, f"--output={result.folder / f'models-{_digest(tables)}'}"])[0])


def run(scenario: Scenario, *, set: Settings = None, models: Mapping[str, Model] | None = None,
        seed: int | None = None, jobs: int | None = None, folder: Location | None = None) -> Result:
    """Simulates and predicts every point. Each of `models` maps a point's parameters to values by metric."""
    return _judged(_command("run", scenario, set, folder, seed=seed, jobs=jobs), models)


def predict(scenario: Scenario, *, set: Settings = None, models: Mapping[str, Model] | None = None,
            folder: Location | None = None) -> Result:
    """Works out the models alone."""
    return _judged(_command("predict", scenario, set, folder), models)


def saturate(scenario: Scenario, *, set: Settings = None, along: str | None = None, until: str | None = None,
             seed: int | None = None, jobs: int | None = None, folder: Location | None = None) -> Result:
    """Searches for the limit, or for a target such as `until="latency_p99=50us"`. See the result's `saturation`."""
    return _command("saturate", scenario, set, folder, along=along, until=until, seed=seed, jobs=jobs)


def optimise(scenario: Scenario, *, set: Settings = None,
             seed: int | None = None, jobs: int | None = None, folder: Location | None = None) -> Result:
    """Finds the best design. See the result's `best`, `nearest` and `designs`."""
    return _command("optimise", scenario, set, folder, seed=seed, jobs=jobs)


def calibrate(scenario: Scenario, *, set: Settings = None, where: str | None = None,
              seed: int | None = None, jobs: int | None = None, folder: Location | None = None) -> Result:
    """Sets a machine's keys from the measured rows that meet `where`. See the result's `values` and `measured`."""
    return _command("calibrate", scenario, set, folder, where=where, seed=seed, jobs=jobs)


def load(folder: Location) -> Result:
    """Reads a results folder of this release or an earlier one."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["validate", os.path.abspath(folder), "--json", "--no-report", f"--output={scratch}"]
        return Result(call(arguments, allows_failing_model=True)[0], Path(folder).absolute())


def describe(system: str | None = None) -> dict[str, Any]:
    """The systems, or one system's parameters, metrics and models."""
    return dict(json.loads(call(["describe", *([system] if system else []), "--json"])[0]))
