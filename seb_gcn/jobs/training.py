"""A training job: a folder with its rows, its work so far and, in the end, its model."""

from dataclasses import asdict
from pathlib import Path

from seb_gcn.jobs.staged import Reporter, StagedJob
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.data import Data
from seb_gcn.training.options import Options


class TrainingJob(StagedJob):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with self.description() as saved:
            self.name: str = saved["name"]
            self.options = Options(**saved["options"])
        self.model_folder = folder / "model"

    @classmethod
    def create(cls, folder: Path, name: str, data: Data, options: Options) -> TrainingJob:
        rows = [data.train, data.dev, *data.unlabelled]
        cls.lay_out(folder, rows, {"name": name, "options": asdict(options)})
        return cls(folder)

    @property
    def data(self) -> Data:
        train, dev, *unlabelled = self.rows
        return Data([*map(Labelled._make, train)], [*map(Labelled._make, dev)], [], unlabelled)

    @property
    def finished(self) -> bool:
        return self.model_folder.exists()

    def _finish(self, device: str | None, report: Reporter) -> None:
        from seb_gcn.devices import choose_device
        from seb_gcn.model.saving import save_model
        from seb_gcn.training.card import model_card
        from seb_gcn.training.trainer import train_model

        model = train_model(self.data, self.options, choose_device(device), self.work, report)
        save_model(model, self.work / "model")
        (self.work / "model" / "README.md").write_text(model_card(model), "utf-8")
        (self.work / "model").rename(self.model_folder)
