"""How long a user waits for one text, and what a large file costs in time and memory."""

import argparse
import csv
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from recipes.corpora import Corpora

COMMAND = [sys.executable, "-m", "seb_gcn"]
TIME_A_TOGGLE = """async part => {
  const find = selector => document.querySelector(selector);
  const chart = () => find("[data-testid=stVegaLiteChart] svg.marks")?.textContent;
  const busy = () => find("[data-testid=stApp]").dataset.testScriptState != "notRunning";
  const before = chart(), started = performance.now();
  find(`.st-key-part_${part} input`).click();
  while (!chart() || chart() == before || busy()) {
    if (performance.now() - started > 9000) throw new Error(`no redraw after ${part}`);
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - started;
}"""


def median_seconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        taken.append(time.perf_counter() - started)
    return statistics.median(taken)


def command_seconds(arguments: list[str], times: int) -> float:
    return median_seconds(
        lambda: subprocess.run([*COMMAND, *arguments], check=True, capture_output=True), times
    )


def one_text(corpora: Corpora) -> None:
    import seb_gcn

    print(f"--help: {command_seconds(['--help'], 5):.2f} s")
    print(f"classify, from cold: {command_seconds(['classify', '女排晋级世锦赛四强'], 5):.2f} s")
    texts = (row.text[:1000] for row in corpora.rows("chinanews", "test") if len(row.text) >= 1000)
    model = seb_gcn.load()
    model.explain(next(texts))
    seconds = median_seconds(lambda: model.explain(next(texts)), 30)
    print(f"explain, 1,000 characters: {1000 * seconds:.0f} ms")


def toggles(corpora: Corpora) -> None:
    """From the click to the page that shows the new setting, with Chromium on the same cores."""
    from tests import browser

    article = next(row.text for row in corpora.rows("chinanews", "test") if len(row.text) >= 1000)
    port = browser.free_port()
    with browser.serving([*COMMAND, "app", "--port", port], port) as url, browser.chromium() as web:
        page = browser.visit(web, url)
        browser.classify(page, article[:1000])
        page.locator(".seb-parse").first.wait_for()
        taken = []
        for part in ("residual", "attention", "bigru", "encoder", "syntax", "semantics"):
            time.sleep(2)
            taken.append(page.evaluate(TIME_A_TOGGLE, part))
    print(
        f"a toggle, to the redrawn page: {statistics.median(taken):.0f} ms (most {max(taken):.0f})"
    )


def large_files(corpora: Corpora, sizes: list[int], without: list[str]) -> None:
    """Sizes run smallest first, since the system reports the peak of all children so far."""
    headlines = [row.text for row in corpora.rows("thucnews-titles", "train")]
    for size in sorted(sizes):
        with tempfile.TemporaryDirectory() as folder:
            with (Path(folder) / "in.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(
                    [("id", "title"), *enumerate(islice(cycle(headlines), size))]
                )
            off = [f"--without={part}" for part in without]
            seconds = command_seconds(
                ["label", f"{folder}/in.csv", "-o", f"{folder}/out.csv", *off], 1
            )
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"label, {size:,} headlines: {seconds:.0f} s, peak {peak:.0f} MB", flush=True)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--rows", type=int, nargs="+", help="label files of these sizes (Linux)")
    arguments.add_argument("--without", nargs="+", default=[], metavar="PART")
    options = arguments.parse_args()
    if options.rows:
        large_files(Corpora(options.data), options.rows, options.without)
    else:
        one_text(Corpora(options.data))
        toggles(Corpora(options.data))


if __name__ == "__main__":
    main()
