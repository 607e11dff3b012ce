"""Start a comparison on the visitor's own rows, and watch it."""

import math
from pathlib import Path

import streamlit as st

from seb_gcn.devices import choose_device
from seb_gcn.jobs.comparison import ComparisonJob
from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.parts import VARIANTS
from seb_gcn.tables.labelled import Labelled
from seb_gcn.training.contest import MOST_SEEDS, Contest, entrants, installed_methods
from seb_gcn.training.data import Data, prepare
from seb_gcn.training.evaluation import set_exam
from seb_gcn.training.options import Options
from seb_gcn.training.plan import expected_seconds
from seb_gcn.ui import session
from seb_gcn.ui.held import empty_uploads, remember
from seb_gcn.ui.job_status import choose_folder, created, is_running, offer_resume, show_stage
from seb_gcn.ui.labelled import Given, choose_labelled, from_file
from seb_gcn.ui.new_model import show_data
from seb_gcn.ui.results import show_results
from seb_gcn.ui.wording import notice, say, showing_errors


def show_new_comparison() -> None:
    given = choose_labelled("compare", with_jobs=True)
    if given is None:
        return
    own = from_file(
        "test", say("A test file (or a tenth is set aside)", "测试文件（不上传则划出十分之一）")
    )
    data, test = remember(
        "split", (given.identity, own and own.identity), lambda: _split(given, own)
    )
    show_data(data)
    for remark in remember("remarks", id(test), lambda: set_exam(test, data.labels).remarks):
        notice(say(*remark))
    titles = {name: METHODS[name].title for name in installed_methods()}
    variant = say(" (a variant of SEB-GCN)", "（SEB-GCN 的变体）")
    titles |= {name: name + variant for name in VARIANTS if name.lower() != SEB_GCN}
    for_methods, for_seeds = st.columns([5, 1])
    names = for_methods.multiselect(
        say("Methods", "方法"),
        titles,
        [SEB_GCN, "textgcn", "textcnn", "tfidf-svm"],
        format_func=titles.__getitem__,
        key="methods",
    )
    seeds = for_seeds.number_input(say("Seeds", "种子数"), 1, MOST_SEEDS, key="seeds")
    contest = Contest(entrants(names, Options()), seeds)
    runs, device = [*contest.entrants.values()] * seeds, choose_device(session.device_name())
    minutes = math.ceil(expected_seconds(data, runs, device) / 60)
    start = say(f"Compare: about {minutes:,} min", f"开始对比（约 {minutes:,} 分钟）")
    if st.button(start, type="primary", key="compare", disabled=not names):
        job = session.workspace().add_comparison(given.name, data, test, contest)
        st.session_state.shown_comparisons = job.folder.name
        empty_uploads()
        st.session_state.pop("source_compare")
        st.rerun()


def _split(given: Given, own: Given | None) -> tuple[Data, list[Labelled]]:
    test = own.rows if own else prepare(given.rows).dev
    return prepare(given.rows, test=test), test


def show_own_comparisons() -> None:
    def title(folder: Path) -> str:
        return " · ".join(filter(None, [names.get(folder.name), created(folder)]))

    names = {key: job.name for key, job in session.workspace().comparisons().items()}
    loses = say("This removes its rows and results.", "将删除其数据和结果。")
    folder = choose_folder("comparisons", say("Your comparisons", "我的对比"), title, loses)
    if folder is None:
        return
    job = ComparisonJob(folder)
    results = job.results()
    if is_running(job):
        _watch(job, sum(each["seeds"] for each in results["methods"]))
    elif job.finished:
        with st.container(horizontal=True):
            for kind in ("csv", "json"):
                st.download_button(
                    say(f"Download {kind}", f"下载 {kind}"),
                    (folder / f"results.{kind}").read_bytes,
                    f"results.{kind}",
                    icon=":material/download:",
                    on_click="ignore",
                    key=f"download_{kind}",
                )
    else:
        offer_resume(job)
    show_results(results, folder.name)


@st.fragment(run_every=1)
def _watch(job: ComparisonJob, shown: int) -> None:
    with showing_errors():
        ended = sum(each["seeds"] for each in job.results()["methods"])
        if job.cancelled or not is_running(job) or ended != shown:
            st.rerun()
        show_stage(job)
