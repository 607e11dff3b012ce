"""A comparison job: several methods and seeds on one split. Each run's scores are kept."""

import csv
import hashlib
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from seb_gcn.disk import replacing
from seb_gcn.jobs.staged import Reporter, StagedJob
from seb_gcn.methods.listing import METHODS
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.contest import COLUMNS, Contest, summarise
from seb_gcn.training.data import Data
from seb_gcn.training.evaluation import set_exam
from seb_gcn.training.options import Options


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


class ComparisonJob(StagedJob):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with self.description() as saved:
            self.name: str = saved["name"]
            self.split: dict[str, Any] = saved["split"]
            entrants = {name: Options(**each) for name, each in saved["entrants"].items()}
            self.contest = Contest(entrants, saved["seeds"], saved["transductive"])

    @classmethod
    def create(
        cls, folder: Path, name: str, data: Data, test: list[Labelled], contest: Contest
    ) -> ComparisonJob:
        rows = [data.train, data.dev, test]
        split = {"digest": digest(rows), "classes": len(data.labels), "train": len(data.train)}
        split |= {"dev": len(data.dev), "test": len(set_exam(test, data.labels).rows)}
        cls.lay_out(folder, rows, {"name": name, "split": split, **asdict(contest)})
        return cls(folder)

    @property
    def finished(self) -> bool:
        return not self.work.exists() and (self.folder / "results.json").exists()

    @property
    def pending(self) -> list[Options]:
        return [options for _, options, path in self._runs() if not path.exists()]

    def results(self) -> dict[str, Any]:
        """The summary of the runs that have ended so far."""
        runs: dict[str, list[dict[str, Any]]] = {}
        for name, _, path in self._runs():
            if path.exists():
                runs.setdefault(name, []).append(json.loads(path.read_bytes()))
        return {
            "format": 1,
            "name": self.name,
            "split": self.split,
            "transductive": self.contest.transductive,
            "methods": [summarise(name, each, self.split["test"]) for name, each in runs.items()],
        }

    def _runs(self) -> Iterator[tuple[str, Options, Path]]:
        for seed in range(self.contest.seeds):
            for name, options in self.contest.entrants.items():
                seeded = replace(options, seed=seed)
                key = digest([asdict(seeded), self._transductive(options), self.split["digest"]])
                yield name, seeded, self.folder / "runs" / f"{key}.json"

    def _transductive(self, options: Options) -> bool:
        return self.contest.transductive and METHODS[options.method].transductive

    def _finish(self, device: str | None, report: Reporter) -> None:
        from seb_gcn.devices import choose_device
        from seb_gcn.training.examples import Shelf
        from seb_gcn.training.trial import run_trial

        train, dev, test = ([*map(Labelled._make, rows)] for rows in self.rows)
        data, shelf, runs = Data(train, dev), Shelf(), list(self._runs())
        exam, chosen = set_exam(test, data.labels), choose_device(device)
        (self.folder / "runs").mkdir(exist_ok=True)
        for number, (name, options, path) in enumerate(runs, 1):
            if not path.exists():
                report.run, work = f"{name} ({number}/{len(runs)})", self.work / path.stem
                given = replace(data, unlabelled=exam.texts if self._transductive(options) else [])
                scores = run_trial(given, exam, options, chosen, work, report, shelf)
                with replacing(path) as partial:
                    partial.write_text(json.dumps(scores))
                shutil.rmtree(work)
        results = self.results()
        with replacing(self.folder / "results.csv") as partial, partial.open("w", newline="") as f:
            writer = csv.DictWriter(f, COLUMNS, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(results["methods"])
        with replacing(self.folder / "results.json") as partial:
            partial.write_text(json.dumps(results, ensure_ascii=False) + "\n", "utf-8")
