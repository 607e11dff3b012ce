"""The pages' logic, without a browser."""

import json
import shutil
import time
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import streamlit as st
from hypothesis import given
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest

from seb_gcn.catalogue import BUNDLED
from seb_gcn.jobs import background, results
from seb_gcn.jobs.job import Job
from seb_gcn.jobs.workspace import Workspace
from seb_gcn.parts import INPUTS, PARTS, VARIANTS
from seb_gcn.tables.labelled import Labelled
from seb_gcn.text.parser import Parser
from seb_gcn.training.data import prepare
from seb_gcn.training.options import Options
from seb_gcn.ui import session
from seb_gcn.ui.arcs import arc_levels, draw_arcs
from seb_gcn.ui.launch import SITE
from seb_gcn.ui.relations import meaning
from seb_gcn.weights import read_config
from tests import toy


def shown(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def app():
    app = AppTest.from_file(SITE / "app.py", default_timeout=120).run()
    app.text_area(key="draft").set_value(toy.SPORT)
    return app.button(key="classify").click().run()


def test_a_toggle_does_not_parse_again(app, monkeypatch):
    monkeypatch.setattr(Parser, "forward", None)
    assert "The full model says Sports" in shown(
        app.toggle(key="part_bigru").set_value(False).run()
    )


def test_a_variant_sets_the_toggles(app):
    app.pills(key="variant").set_value("YGCN").run()
    assert {part for part in PARTS if app.toggle(key=f"part_{part}").value} == VARIANTS["YGCN"]


def test_with_every_input_off_it_says_so(app):
    for part in INPUTS:
        app.toggle(key=f"part_{part}").set_value(False)
    page = shown(app.run())
    assert "Every input is off" in page
    assert "Sports" not in page


def test_a_text_past_the_limit_is_refused(app):
    app.text_area(key="draft").set_value("字" * 200_001)
    assert "200,000" in shown(app.button(key="classify").click().run())


def test_a_bad_upload_gets_a_message_in_which_its_name_is_text(app):
    app.switch_page("pages/bulk.py").run()
    page = shown(app.file_uploader[0].set_value(("a&b.xlsx", b"nonsense", "text/plain")).run())
    assert "a&amp;b.xlsx cannot be read" in page


@pytest.mark.parametrize(
    ("address", "headers", "owner"),
    [
        ("127.0.0.1", {"Host": "localhost:8501", "Origin": "http://localhost:8501"}, True),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        ("127.0.0.1", {"Host": "news.example"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1:8501", "Origin": "https://news.example"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1:8501", "X-Forwarded-For": "192.0.2.1"}, False),
    ],
)
def test_only_a_direct_local_visit_needs_no_key(monkeypatch, address, headers, owner):
    monkeypatch.setattr(st, "context", SimpleNamespace(headers=headers))
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    assert session.is_owner() == owner


def test_every_relation_is_explained():
    for relations in read_config(BUNDLED / "parser")["vocabs"].values():
        assert all(relation not in meaning(relation) for relation in relations)


@given(some.lists(some.integers(0, 12), min_size=12, max_size=12))
def test_arcs_never_lie_on_each_other_and_words_stay_text(heads):
    arcs = [(word, head, "ATT") for word, head in enumerate(heads, 1) if word != head]
    levels = arc_levels(arcs).items()
    gaps = [(level, gap) for arc, level in levels for gap in range(min(arc[:2]), max(arc[:2]))]
    assert len(gaps) == len(set(gaps))
    drawing = ElementTree.fromstring(draw_arcs(["<b>&"] * 12, arcs, "en"))
    assert [text.text for text in drawing.findall("text[@class='seb-token']")] == ["<b>&"] * 12


def test_a_rivals_model_shows_its_own_explanation_whatever_the_toggles_were(app):
    data = prepare([*map(Labelled._make, toy.headlines(60))])
    options = Options(method="textgcn", settings={"hidden": 16})
    job = Workspace(app.session_state.workspace).add_training("graph", data, options)
    job.run("cpu")
    app.toggle(key="part_syntax").set_value(False).run()
    page = shown(app.selectbox(key="model").set_value(job.folder.name).run())
    assert '"seb-topic">体育<' in page and "seb-neighbour" in page
    assert not app.toggle
    assert [each.value for each in app.subheader] == [
        "Which words point to this topic",
        "The word in the training corpus",
    ]


def test_the_compare_page_draws_each_of_our_experiments(app):
    app.switch_page("pages/compare.py").run()
    for path in (SITE / "assets" / "results").iterdir():
        results = json.loads(path.read_bytes())
        shown(app.selectbox(key="experiment").set_value(path.stem).run())
        expected = [100 * each["accuracy"] for each in results["methods"]]
        assert list(app.dataframe[-1].value.accuracy) == expected


def test_a_stored_model_labels_a_file_from_the_sidebar():
    workspace = Workspace("a" * 32)
    shutil.copytree(SITE / "tests/fixtures/training-format-1", workspace.folder / "models" / "1-a")
    app = AppTest.from_file(SITE / "app.py", default_timeout=120)
    app.query_params.update(workspace="a" * 32, model="1-a")
    app.run().switch_page("pages/bulk.py").run()
    app.file_uploader[0].set_value(("a.txt", toy.FINANCE.encode(), "text/plain")).run()
    assert "Model: 示例" in shown(app.button(key="start").click().run())
    (job,) = map(Job, workspace.job_folders().values())
    while background.keep_running(job, None, "cpu"):
        time.sleep(0.05)
    assert job.fact("model")["labels"] == ["体育", "财经"]
    assert results.by_topic(job) == [("财经", 1)]
