"""A finished job's totals, download and charts."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs import results
from seb_gcn.jobs.job import Job
from seb_gcn.tables.writer import WRITERS, check_xlsx
from seb_gcn.ui import charts
from seb_gcn.ui.wording import notice, say


def show_totals(job: Job) -> None:
    names = {
        "labelled": say("Labelled", "已标注"),
        "flagged": say("Need review", "需复核"),
        "unlabelled": say("No usable text", "无可用文本"),
        "corrected": say("Corrected", "已修正"),
    }
    totals = results.totals(job)
    for column, (total, name) in zip(st.columns(len(names)), names.items(), strict=True):
        column.metric(name, f"{totals[total]:,}", border=True)


def show_download(job: Job) -> None:
    suffixes = list(WRITERS)
    try:
        check_xlsx(job.table, results.added_columns(job.fact("model")["labels"], reviewed=True))
    except SebGcnError as error:
        notice(say(*error.message))
        suffixes.remove(".xlsx")

    def content(suffix: str) -> bytes:  # made at the click, so it has the latest corrections
        with TemporaryDirectory(prefix="seb-gcn-") as folder:
            path = Path(folder) / f"result{suffix}"
            results.export(job, path, reviewed=True)
            return path.read_bytes()

    with st.container(horizontal=True):
        for suffix in suffixes:
            st.download_button(
                say(f"Download {suffix[1:]}", f"下载 {suffix[1:]}"),
                partial(content, suffix),
                f"{job.table.path.stem}-labelled{suffix}",
                type="primary" if suffix == suffixes[0] else "secondary",
                icon=":material/download:",
                on_click="ignore",
                key=f"download_{suffix[1:]}",
            )


def show_charts(job: Job) -> None:
    english = job.fact("model")["english"]
    topics, confidence = st.columns(2, border=True)
    topics.markdown(say("**Topics**, with your corrections", "**主题分布**（含修正）"))
    topics.altair_chart(charts.topic_chart(results.by_topic(job), english))
    confidence.markdown(say("**Confidence**", "**置信度分布**"))
    confidence.altair_chart(charts.confidence_chart(results.by_confidence(job, charts.BINS)))
    if days := results.by_day(job):
        with st.container(border=True):
            st.markdown(say("**Topics over time**", "**主题随时间的变化**"))
            st.altair_chart(charts.timeline_chart(days, english))
