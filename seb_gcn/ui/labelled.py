"""Get labelled rows from the visitor: a file, a folder per class, or a job that they reviewed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs import results
from seb_gcn.jobs.job import Job
from seb_gcn.tables.labelled import Labelled, open_labelled
from seb_gcn.ui import session
from seb_gcn.ui.held import choose_layout, remember, safe_name, take_file, upload_key
from seb_gcn.ui.job_status import job_title
from seb_gcn.ui.wording import notice, say


class Given(NamedTuple):
    identity: object  # changes whenever the rows do
    name: str
    rows: list[Labelled]


def choose_labelled(slot: str, with_jobs: bool) -> Given | None:
    sources = {
        "file": say("A file", "文件"),
        "folder": say("A folder per class", "按类别分的文件夹"),
    }
    if with_jobs:
        sources["job"] = say("A reviewed bulk job", "已复核的批量任务")
    source = st.segmented_control(
        say("Labelled texts", "带标签的文本"),
        sources,
        default="file",
        required=True,
        format_func=sources.__getitem__,
        key=f"source_{slot}",
        label_visibility="collapsed",
    )
    if source == "file":
        given = from_file(slot, say("A file with a column of labels", "含有标签列的文件"))
    else:
        given = _from_folder(slot) if source == "folder" else _from_job(slot)
    if given:
        shown = [(row.label, row.text[:200]) for row in given.rows[:4]]
        columns = [say("Label", "标签"), say("What the model will read", "模型将读到的文本")]
        st.dataframe(pd.DataFrame(shown, columns=columns), hide_index=True)
    return given


def from_file(slot: str, what: str) -> Given | None:
    held = take_file(slot, what)
    if held is None:
        return None
    for_text, for_label, for_header, for_sheet = st.columns([3, 2, 1.4, 1.4])
    layout = choose_layout(held, for_header, for_sheet)[0].layout
    place = held.path, layout.dialect.sheet or None, layout.header_row
    sheet = remember(f"sheet_{slot}", place, lambda: open_labelled(*place))
    likely_text, likely_label = remember(f"likely_{slot}", place, sheet.suggest)
    text = for_text.multiselect(
        say("Text columns, title first", "文本列（标题在前）"),
        sheet.columns,
        likely_text,
        key=f"text_{place}",
        placeholder=say("Choose at least one", "请至少选择一列"),
    )
    label = for_label.selectbox(
        say("Label column", "标签列"),
        sheet.columns,
        sheet.columns.index(likely_label) if likely_label else None,
        key=f"label_{place}",
        placeholder=say("Choose one", "请选择"),
    )
    text = [column for column in text if column != label]
    if not text or label is None:
        notice(say("Choose the text and label columns.", "请选择文本列和标签列。"), "info")
        return None
    identity = place, text, label
    return Given(
        identity,
        held.path.stem,
        remember(f"rows_{slot}", identity, lambda: sheet.pick(text, label)),
    )


def _from_folder(slot: str) -> Given | None:
    uploads = st.file_uploader(
        say(
            "A folder that has a folder for each class, with a .txt file for each text",
            "一个文件夹：其中每个类别一个子文件夹，每篇文本一个 .txt 文件",
        ),
        type="txt",
        accept_multiple_files="directory",
        key=upload_key(f"folder_{slot}"),
    )
    if not uploads:
        return None
    identity = [upload.file_id for upload in uploads]
    rows = remember(f"rows_{slot}", identity, lambda: _read_folder(uploads))
    return Given(identity, uploads[0].name.split("/")[0], rows)


def _read_folder(uploads: Sequence[UploadedFile]) -> list[Labelled]:
    with TemporaryDirectory(prefix="seb-gcn-") as folder:
        root = Path(folder) / safe_name(uploads[0].name.split("/")[0])
        for upload in uploads:
            path = root.joinpath("", *map(safe_name, upload.name.split("/")[1:] or [upload.name]))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(upload.getbuffer())
        return open_labelled(root).pick(["text"], "label")


def _from_job(slot: str) -> Given | None:
    jobs = {}
    for name, folder in session.workspace().job_folders().items():
        with suppress(SebGcnError):
            if (job := Job(folder)).finished:
                jobs[name] = job
    if not jobs:
        notice(say("You have no finished bulk job yet.", "你还没有已完成的批量任务。"), "info")
        return None
    chosen = st.selectbox(
        say("Job", "任务"), jobs, format_func=lambda name: job_title(jobs[name].folder)
    )
    doubtful = st.toggle(
        say("Also use flagged rows that you did not correct", "同时使用需复核但未修正的行")
    )
    st.caption(
        say(
            "A row's label is your correction, or else the topic that the model gave it.",
            "每行的标签取你的修正；未修正的取模型给出的主题。",
        )
    )
    job = jobs[chosen]
    identity = chosen, doubtful, job.query("SELECT * FROM corrections")
    rows = remember(f"rows_{slot}", identity, lambda: results.reviewed_rows(job, doubtful))
    return Given(identity, job.table.path.stem, rows)
