import csv
import importlib.util
import math
import os
import re
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import weft

PROJECT = Path(__file__).resolve().parents[2]


def queue(*rates, **more):
    return {"system": "queue", "sweep": {"rate": rates}, "run": {"precision": "3%"}} | more


def waits(result, model):
    return [row for row in result.rows if row["metric"] == "wait" and row["model"] == model]


class PackageTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_calibrate_gives_the_values_and_the_errors(self):
        Path("times.csv").write_text("collective.size (MB),completion_time (ms)\n" +
                                     "".join(f"{size},{size / 40}\n" for size in (100, 200, 400, 800)))
        fabric = {"servers": 2, "topology.kind": "rails", "workload": "collective"}
        scenario = {"system": "network", "parameters": fabric, "measured": "times.csv", "calibrate": "link.efficiency"}
        result = weft.calibrate(scenario, where="collective.size < 500 MB")
        self.assertAlmostEqual(result.values["link.efficiency"], 0.8, places=3)
        kept_back = [row for row in result.measured if row["calibrated"] == "no"]
        self.assertEqual([row["source"] for row in kept_back], ["simulation", "published", "refined"])
        self.assertLess(max(abs(row["error"]) for row in kept_back), 1e-3)

    def test_rows_are_those_of_the_file(self):
        result = weft.run(queue(500, 2000, cases={'1, "a"': {}, "2": {}}))
        with (result.folder / "results.csv").open() as file:
            stored = list(csv.DictReader(file))
        self.assertEqual(len(result.rows), len(stored))
        self.assertIn("<figure", (result.folder / "report.html").read_text(encoding="utf-8"))
        for row, cells in zip(result.rows, stored):
            self.assertEqual(list(row), list(cells))
            self.assertEqual(row["case"], cells["case"])
            self.assertEqual(row["predicted"], float(cells["predicted"]) if cells["predicted"] else None)
        self.assertIn(math.inf, [row["predicted"] for row in result.rows])
        self.assertEqual(weft.load(result.folder).rows, result.rows)

    def test_a_function_is_judged_as_a_model(self):
        def md1(point):
            load = point["rate"] * point["service_time"]
            return {"wait": load * point["service_time"] / (2 * (1 - load))}

        scenario = queue(300, 600, parameters={"service": "constant"})
        result = weft.run(scenario, set={"validate.tolerance": 0.1}, models={"md1": md1, "low": lambda _: {"wait": 0}})
        self.assertEqual([row["verdict"] for row in waits(result, "md1")], ["holds", "holds"])
        self.assertEqual([row["verdict"] for row in waits(result, "low")], ["fails", "fails"])

    def test_errors_carry_the_message(self):
        with self.assertRaisesRegex(weft.InputError, "rat: unknown key"):
            weft.predict({"system": "queue", "parameters": {"rat": 1}})
        with self.assertRaisesRegex(weft.InputError, "missing.yaml"):
            weft.run("missing.yaml")
        with mock.patch.dict(os.environ, WEFT="./none"), self.assertRaisesRegex(weft.Error, "cannot start"):
            weft.describe()

    def test_parallel_calls_keep_their_own_results_and_share_points(self):
        rates = [100, 200, 300, 100, 200, 300]
        with ThreadPoolExecutor(len(rates)) as threads:
            results = list(threads.map(lambda rate: weft.run(queue(rate)), rates))
        self.assertEqual([weft.load(result.folder).rows[0]["rate"] for result in results], rates)
        stored = {file: file.stat().st_mtime_ns for file in Path("results/python/.points").iterdir()}
        self.assertEqual(len(stored), 3)
        weft.run(queue(100, 300))
        self.assertEqual({file: file.stat().st_mtime_ns for file in Path("results/python/.points").iterdir()}, stored)

    def test_paths_in_a_dict_start_from_the_working_folder(self):
        shutil.copy(PROJECT / "tests/fabrics/pair.xml", ".")
        result = weft.saturate({"system": "network", "platform": Path("pair.xml")}, set={"message_size": "1000 B"})
        for row in result.saturation:
            self.assertAlmostEqual(row["value"], 1000, delta=20)

    def test_optimise_names_the_best_design_and_shows_its_plot(self):
        goal = {"maximise": "rate", "subject_to": ["wait <= 0.6 ms"]}
        result = weft.optimise(queue(*range(100, 1000, 100), parameters={"service": "constant"}, optimise=goal))
        self.assertEqual(result.best["rate"], 500)
        self.assertIn("svg", result._repr_html_())

    def test_a_result_shows_its_plots(self):
        self.assertIn("svg", weft.predict(queue(100, 500))._repr_html_())

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "pandas is not installed")
    def test_a_frame_has_numeric_columns(self):
        frame = weft.run(queue(100, 2000)).frame()
        self.assertEqual(frame["simulated"].dtype, float)
        self.assertEqual(set(frame["rate"]), {100, 2000})

    def test_describe(self):
        self.assertIn("network", weft.describe()["systems"])
        self.assertIn("wait", [metric["name"] for metric in weft.describe("queue")["metrics"]])

    def test_the_examples_in_the_manual_run(self):
        for page in ("README.md", "docs/guide/python.md"):
            examples = re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)
            self.assertTrue(examples)
            exec("".join(examples), {})
