"""The app as a person uses it, in Chromium."""

import sys
import zipfile
from contextlib import suppress

import pytest
from playwright.sync_api import expect

import seb_gcn
from seb_gcn.tables.reader import open_table
from tests import toy
from tests.browser import (
    chromium,
    classify,
    download,
    flip,
    free_port,
    press,
    serving,
    settle,
    upload,
    visit,
)
from tests.test_classifier import HEADLINES
from tests.test_cli import read_csv
from tests.test_reader import as_csv

ROW = 35  # pixels in the table


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def app(port=None, **options):
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port", port]
    return serving(command, port, **options)


def start_job(page, path, copies):
    rows = [(f"{number:03}", text) for number, text in enumerate([*HEADLINES] * copies)]
    path.write_bytes(as_csv([("编号", "标题"), *rows]).encode("gb18030"))
    upload(page, path)
    press(page, "start")
    return rows


def metric(page, name):
    return page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")


def cell(page, row, across):
    """The middle of a cell in the review table, `across` being a share of the table's width."""
    table = page.get_by_test_id("stDataFrame").last
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    return box["x"] + across * box["width"], box["y"] + ROW * (row + 1.5)


def click_until(click, opened):
    """The table is a canvas, so Playwright cannot wait until it takes clicks."""
    for _ in range(20):
        click()
        with suppress(AssertionError):
            return expect(opened).to_be_visible(timeout=2000)
    pytest.fail("the table did not answer a click")


def correct(page, row, topic):
    option = page.get_by_role("option", name=topic)
    # One click selects the cell and the next opens its menu; a double click may close it again.
    click_until(lambda: page.mouse.click(*cell(page, row, 0.6), delay=30), option)
    option.click()
    expect(page.get_by_role("option")).to_have_count(0)


def test_paste_toggle_upload_and_download(browser, news, tmp_path):
    markup = "<script>document.title='run'</script><img src=x> **加粗** [链接](x) :smile:"
    article = f"国足客场获胜，晋级世界杯\n主教练赛后称赞了球员。{markup}"
    with app() as address:
        page, hosts = visit(browser, address), set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
        classify(page, "  ")
        expect(page.get_by_text("There is no text to classify.")).to_be_visible()
        classify(page, article)
        expect(page.locator(".seb-topic")).to_have_text("Sports 体育")
        expect(page.locator(".seb-article")).to_contain_text(markup)
        assert page.locator(".seb-article :is(script, img, strong, a)").count() == 0
        page.locator(".seb-word", has_text="球员").click()
        expect(page.locator(".seb-parse").first).to_contain_text("称赞")
        expect(page.locator(".seb-neighbour").first).to_be_visible()

        flip(page, "encoder")
        expect(page.get_by_text("The full model says Sports")).to_be_visible()
        expect(metric(page, "Accuracy")).to_have_text(f"{news.accuracy(['encoder']):.1%}")

        page.get_by_role("link", name="Bulk").click()
        rows = start_job(page, tmp_path / "news.csv", copies=1)
        written = read_csv(download(page, "csv", tmp_path))
        assert [(row["编号"], row["标题"]) for row in written] == rows
        expected = news.predict_proba(HEADLINES, ["encoder"]).max(1)
        assert [float(row["confidence"]) for row in written] == pytest.approx(expected, abs=1e-3)

        page.get_by_text("中文", exact=True).click()
        expect(page.get_by_text("批量标注文件")).to_be_visible()
        expect(visit(browser, address, "zh-TW").get_by_text("这条新闻讲什么？")).to_be_visible()
        assert hosts == {address.removeprefix("http://")}


def test_a_job_and_its_corrections_survive_refresh_and_restart(browser, tmp_path):
    port = free_port()
    with app(port) as address:
        page = visit(browser, f"{address}/bulk")
        rows = start_job(page, tmp_path / "news.csv", copies=100)
        expect(page.get_by_text("You can leave this page")).to_be_visible()
        flip(page, "syntax")
        page.reload()
        expect(metric(page, "Labelled")).to_have_text("600")
        expect(page.get_by_text("All parts on")).to_be_visible()
        settle(page)
        for row in range(5):
            correct(page, row, "Military")
        expect(metric(page, "Corrected")).to_have_text("5")
        first = list(open_table(download(page, "xlsx", tmp_path)).rows())
        assert list(open_table(download(page, "xlsx", tmp_path)).rows()) == first
        assert [tuple(row[:2]) for row in first] == rows
        assert [row[3] for row in first].count("军事") == 5
        page.reload()
        expect(metric(page, "Corrected")).to_have_text("5")
        page.close()

    with app(port) as address:
        page = visit(browser, f"{address}/bulk")  # a new browser, with no key
        written = read_csv(download(page, "csv", tmp_path))
        corrected = [row for row in written if row["final_label"] != row["predicted_label"]]
        assert [row["final_label"] for row in corrected] == ["军事"] * 5
        settle(page)
        opened = page.get_by_text("What is this story about?")
        click_until(lambda: page.mouse.click(*cell(page, 0, 0.965), delay=30), opened)
        expect(page.locator("textarea")).to_have_value(corrected[0]["标题"])


def test_visitors_to_a_shared_server_have_their_own_jobs(browser, tmp_path):
    with app(env={"SEB_GCN_SHARED": "1"}) as address:
        page = visit(browser, address)
        page.get_by_role("link", name="Bulk").click()  # before the first page has been drawn
        start_job(page, tmp_path / "mine.csv", copies=1)
        expect(metric(page, "Labelled")).to_have_text("6")
        expect(page.get_by_text("All parts on")).to_be_visible()

        stranger = visit(browser, f"{address}/bulk")
        expect(stranger.get_by_text("Label a file")).to_be_visible()
        settle(stranger)
        assert stranger.get_by_text("Your jobs").count() == 0

        returning = visit(browser, page.url)
        expect(metric(returning, "Labelled")).to_have_text("6")
        returning.get_by_role("button", name="Delete").click()
        returning.get_by_role("button", name="Delete for good").click()
        expect(returning.get_by_text("Your jobs")).to_have_count(0)
        assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]


def test_train_use_evaluate_download_and_delete_a_model(browser, tmp_path):
    names = {"体育": "<b>球</b>", "财经": "**钱**"}
    rows = [(text, names[label]) for text, label in toy.headlines(60)]
    (tmp_path / "desks.csv").write_text(as_csv([("标题", "栏目"), *rows]), "utf-8")
    wrong = [(toy.FINANCE, names["体育"]), ("彩票开奖", "彩票")]
    (tmp_path / "test.csv").write_text(as_csv([("标题", "栏目"), *rows, *wrong]), "utf-8")
    with app() as address:
        page = visit(browser, f"{address}/train")
        upload(page, tmp_path / "desks.csv")
        expect(page.get_by_text("2 classes")).to_be_visible()
        press(page, "train")
        expect(page.get_by_text("You can leave this page")).to_be_visible()
        page.reload()
        expect(page.locator(".st-key-use_model")).to_be_visible(timeout=240_000)
        press(page, "use_model")
        expect(page.get_by_role("button", name="In use")).to_be_visible()
        zipfile.ZipFile(download(page, "model", tmp_path)).extractall(tmp_path)
        assert seb_gcn.load(tmp_path / "desks").predict([toy.SPORT]) == [names["体育"]]

        page.get_by_role("link", name="Classify").click()
        expect(page.get_by_text("What is this story about?")).to_be_visible()
        settle(page)
        page.reload()  # the choice of model is kept
        classify(page, toy.SPORT)
        expect(page.locator(".seb-topic")).to_have_text(names["体育"])

        page.get_by_role("link", name="Evaluate").click()
        expect(page.get_by_text("How good is this model")).to_be_visible()
        upload(page, tmp_path / "test.csv")
        expect(page.get_by_text("does not know their labels: 1 (彩票)")).to_be_visible()
        expect(metric(page, "Rows scored")).to_have_text("61")
        settle(page)
        expect(page.get_by_test_id("stDataFrame")).to_have_count(3)
        page.locator(".st-key-confusion .mark-text.role-mark text").get_by_text(
            "1", exact=True
        ).click()
        expect(page.get_by_test_id("stDataFrame")).to_have_count(4)  # one more, with its rows

        page.get_by_role("link", name="Train").click()
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("button", name="Delete for good").click()
        expect(page.get_by_text("Your models")).to_have_count(0)
        assert not list((tmp_path / "home").rglob("*.safetensors"))


def test_a_comparison_runs_as_a_job_and_gives_its_table(browser, tmp_path):
    (tmp_path / "desks.csv").write_text(as_csv([("标题", "栏目"), *toy.headlines(80)]), "utf-8")
    with app() as address:
        page = visit(browser, f"{address}/compare")
        expect(page.get_by_text("On public corpora")).to_be_visible()
        upload(page, tmp_path / "desks.csv")
        press(page, "compare")
        expect(page.get_by_text("You can leave this page")).to_be_visible()
        page.reload()
        expect(page.locator(".st-key-download_csv")).to_be_visible(timeout=240_000)
        rows = read_csv(download(page, "csv", tmp_path))
        assert [row["name"] for row in rows] == ["SEB-GCN", "TextGCN", "TextCNN", "TF-IDF + SVM"]
        assert all(float(row["accuracy"]) > 0.8 for row in rows)
