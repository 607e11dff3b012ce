import json
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from seb_gcn import SebGcnError
from seb_gcn.jobs import background, labeller, results
from seb_gcn.jobs.job import Job, Request
from seb_gcn.jobs.labeller import local_labeller
from seb_gcn.jobs.runner import run_job
from seb_gcn.jobs.task import delete_job
from seb_gcn.jobs.workspace import Workspace, home
from seb_gcn.tables.reader import open_table
from tests import toy
from tests.test_reader import as_csv

ROWS = toy.headlines(600)


@pytest.fixture
def job(tmp_path, tiny_folder, monkeypatch):
    monkeypatch.setitem(labeller.SAVE_EVERY, "cpu", 1000)
    dated = [(text, f"2026-01-0{1 + number % 2}") for number, (text, _) in enumerate(ROWS)]
    (tmp_path / "in.csv").write_bytes(as_csv([("text", "date"), *dated]).encode())
    table = open_table(tmp_path / "in.csv")
    request = Request(str(table.path), table.layout, ["text"], "date", str(tiny_folder), [], "en")
    return Workspace(None).add_job(request)


def run(job, model, report=int):
    run_job(job, local_labeller(model, job.request), report)


def exported(job, folder):
    results.export(job, folder / "out.jsonl", reviewed=True)
    return [json.loads(line) for line in (folder / "out.jsonl").read_bytes().splitlines()]


def assert_complete(job, folder):
    assert [(row["text"], row["predicted_label"]) for row in exported(job, folder)] == ROWS


def test_cancel_keeps_what_is_done_and_resume_finishes(job, tiny, tmp_path):
    run(job, tiny, lambda done: done and job.cancel())
    assert 0 < job.done < job.total
    job.reopen()
    run(job, tiny)
    assert_complete(job, tmp_path)


def test_a_full_disk_loses_nothing_that_was_saved(job, tiny, tmp_path, monkeypatch):
    database = job.database

    @contextmanager
    def cramped():
        with database() as connection:
            connection.execute("PRAGMA max_page_count = 10")
            yield connection

    with monkeypatch.context() as patch:
        patch.setattr(job, "database", cramped)
        with pytest.raises(SebGcnError, match="disk is full"):
            run(job, tiny)
    assert 0 < job.done < job.total
    run(job, tiny)
    assert_complete(job, tmp_path)


def test_two_runners_never_share_a_job(job, tiny):
    with Job(job.folder).lock(0), pytest.raises(SebGcnError, match="already running"):
        run(job, tiny)


def test_a_changed_model_is_not_mixed_into_a_half_done_job(job, tiny):
    run(job, tiny, lambda done: done and job.cancel())
    job.record("model", job.fact("model") | {"checksum": 0})
    job.reopen()
    reports = []
    run(job, tiny, reports.append)
    assert (reports[0], reports[-1]) == (0, job.total)


def test_a_large_job_runs_in_its_own_process(job, tmp_path):
    deadline = time.monotonic() + 120
    while background.keep_running(job, None, "cpu") and time.monotonic() < deadline:
        time.sleep(0.2)
    assert_complete(job, tmp_path)


def test_a_failure_is_saved_and_not_retried(job, monkeypatch):
    def broken(name):
        raise SebGcnError("No model.", "没有模型。")

    monkeypatch.setattr(background, "SMALL_JOB", 10_000)
    while background.keep_running(job, broken, "cpu"):
        time.sleep(0.05)
    assert job.failure == ("No model.", "没有模型。")


def test_corrections_from_two_tabs_are_exported_and_counted(job, tiny, tmp_path):
    run(job, tiny)
    results.correct(Job(job.folder), {0: "其他", 1: "其他"})
    results.correct(Job(job.folder), {1: None, 2: "其他"})
    rows = exported(job, tmp_path)[:3]
    assert [row["corrected_label"] for row in rows] == ["其他", None, "其他"]
    assert [row["final_label"] for row in rows] == ["其他", ROWS[1][1], "其他"]
    assert [row["predicted_label"] for row in rows] == [label for _, label in ROWS[:3]]
    assert dict(results.by_topic(job))["其他"] == results.totals(job)["corrected"] == 2
    assert ("2026-01-01", "其他", 2) in results.by_day(job)


def test_review_filters_and_puts_the_least_sure_first(job, tiny):
    run(job, tiny)
    sport = results.Filter(topics=("体育",))
    rows = results.least_sure(job, sport, 0, 1000)
    assert len(rows) == results.count(job, sport) == sum(label == "体育" for _, label in ROWS)
    confidences = [row[4] for row in rows]
    assert confidences == sorted(confidences)
    low = results.count(job, results.Filter(("体育",), highest=confidences[9]))
    assert low == sum(confidence <= confidences[9] for confidence in confidences)
    assert results.full_text(job, rows[0][0]) == ROWS[rows[0][0]][0]


def test_workspaces_are_apart_and_deleting_leaves_nothing(job):
    for key in ("a" * 32, "local", "../workspaces/local"):
        assert Workspace(key).job_folders() == {}
    assert list(Workspace(None).job_folders().values()) == [job.folder]
    delete_job(job.folder)
    assert not [path for path in home().rglob("*") if path.is_file()]


def test_a_job_stored_in_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "fixtures" / "job-format-1", tmp_path / "job")
    rows = exported(Job(folder), tmp_path)
    assert [(row["编号"], row["predicted_label"], row["final_label"]) for row in rows] == [
        ("007", "体育", "体育"),
        ("008", "财经", "房产"),
        ("009", None, None),
    ]
    assert rows[0]["p_体育"] == rows[0]["confidence"] > 0.5
    (folder / "job.json").write_text('{"format": 99}')
    with pytest.raises(SebGcnError, match="newer version"):
        Job(folder)
