import json

import numpy as np
import pytest

from seb_gcn import SebGcnError
from seb_gcn.cli import main
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.evaluation import score, set_exam, wilson_interval
from tests import toy
from tests.test_reader import as_csv


def test_scores_match_a_case_worked_by_hand():
    probabilities = np.array([[0.95, 0.05, 0], [0.95, 0, 0.05], [0.25, 0.75, 0], [0.1, 0.15, 0.75]])
    found = score(probabilities, [0, 1, 1, 1], ["a", "b", "c"])
    assert found["accuracy"] == 0.5
    assert found["confusion"] == [[1, 0, 0], [1, 1, 1], [0, 0, 0]]
    assert found["per_class"]["b"] == pytest.approx(
        {"precision": 1, "recall": 1 / 3, "f1": 0.5, "rows": 3}
    )
    assert found["macro_f1"] == pytest.approx((2 / 3 + 0.5) / 2)
    assert found["calibration_error"] == pytest.approx((0.45 + 0.25) / 2)


def test_the_interval_is_wilsons():
    assert wilson_interval(0.5, 100) == pytest.approx([0.4038, 0.5962], abs=1e-4)
    assert wilson_interval(1, 10) == pytest.approx([0.7225, 1], abs=1e-4)


def test_a_file_with_none_of_the_models_labels_is_refused():
    with pytest.raises(SebGcnError, match="The file has: 0"):
        set_exam([Labelled("新闻", "0")], ["体育"])


def test_the_command_names_unknown_labels_and_likely_mistakes(tiny_folder, tmp_path, capfd):
    rows = [(toy.SPORT, "體育"), ("彩票开奖", "彩票"), ("", "体育"), (toy.FINANCE, "体育")]
    (tmp_path / "a.csv").write_text(
        as_csv([("text", "label"), *rows, (toy.FINANCE, "财经")]), "utf-8"
    )
    command = ["evaluate", str(tmp_path / "a.csv"), "--model", str(tiny_folder)]
    assert main([*command, "--json"]) == 0
    printed, told = capfd.readouterr()
    report = json.loads(printed)
    assert (report["accuracy"], report["confusion"]) == (2 / 3, [[1, 1], [0, 1]])
    assert (report["unknown_labels"], report["unusable_rows"]) == ({"彩票": 1}, 1)
    assert [each["row"] for each in report["disagreements"]] == [4]
    assert "彩票" in told
    assert main(command) == 0
    assert "row 4: 体育 → 财经" in capfd.readouterr().out
