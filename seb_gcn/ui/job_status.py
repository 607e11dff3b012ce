"""Choose one of the visitor's jobs, watch it, and cancel, resume or delete it."""

import datetime
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.background import keep_running, resume
from seb_gcn.jobs.job import Job, delete_job
from seb_gcn.ui import session
from seb_gcn.ui.sidebar import PART_NAMES
from seb_gcn.ui.wording import notice, say, showing_errors


def _keep_running(job: Job) -> bool:
    return keep_running(
        job, partial(session.load_classifier, job.request.model), session.device_name()
    )


def revive_jobs() -> None:
    """Once a visit, restart whatever a stopped server left unfinished."""
    if not st.session_state.get("revived"):
        st.session_state.revived = True
        for folder in session.workspace().job_folders().values():
            with suppress(SebGcnError, OSError):  # said when that job is opened
                _keep_running(Job(folder))


def choose_job() -> Job | None:
    state, folders = st.session_state, session.workspace().job_folders()
    if not folders:
        return None
    wanted = state.get("shown_job") or st.query_params.get("job")
    state.shown_job = state.job_menu = wanted if wanted in folders else next(iter(folders))
    session.keep_in_address("job", state.shown_job)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            say("Your jobs", "我的任务"),
            folders,
            format_func=lambda name: _title(folders[name]),
            key="job_menu",
            on_change=lambda: state.update(shown_job=state.job_menu),
        )
        with st.popover(
            say("Delete", "删除"), icon=":material/delete:", key=f"ask_{state.shown_job}"
        ):
            st.write(
                say("This removes its file, results and corrections.", "将删除其文件、结果和修正。")
            )
            if st.button(say("Delete for good", "永久删除"), key=f"delete_{state.shown_job}"):
                delete_job(folders[state.shown_job])
                st.rerun()
    if state.workspace:
        st.caption(
            say(
                "Bookmark this page to come back. Anyone with its address can open your jobs.",
                "请收藏本页以便再次访问。任何得到此网址的人都能打开你的任务。",
            )
        )
    return Job(folders[state.shown_job])


def _title(folder: Path) -> str:
    created = datetime.datetime.fromtimestamp(int(folder.name.partition("-")[0]) / 1000)
    return " · ".join(
        [*(path.name for path in folder.glob("input/*")), f"{created:%Y-%m-%d %H:%M:%S}"]
    )


def show_job(job: Job) -> None:
    request = job.request
    off = ", ".join(say(*PART_NAMES[part]) for part in request.without)
    facts = [
        say("Model: ", "模型：") + request.model,
        say("Off: ", "已关闭：") + off if off else say("All parts on", "全部部件开启"),
        say("Text columns: ", "文本列：") + ", ".join(request.text_columns),
    ]
    if request.layout.dialect.sheet:
        facts.append(say("Sheet: ", "工作表：") + request.layout.dialect.sheet)
    st.html(f'<div class="seb-quiet">{escape(" · ".join(facts))}</div>')
    if _keep_running(job):
        _watch(job)
    elif not job.finished:
        _show_progress(job, say("stopped", "已停止"))
        if job.failure:
            notice(say(*job.failure))
        elif not job.cancelled:
            notice(
                say(
                    "The job keeps stopping. Is the disk or memory full?",
                    "任务反复中断，请检查磁盘和内存。",
                )
            )
        if st.button(say("Resume", "继续"), type="primary", key="resume"):
            resume(job)
            st.rerun()


@st.fragment(run_every=0.7)
def _watch(job: Job) -> None:
    with showing_errors():
        if job.cancelled or not _keep_running(job):
            st.rerun()
        speed = job.running and job.fact("rows_a_second")
        if speed:
            left = datetime.timedelta(seconds=round((job.total - job.done) / speed))
            _show_progress(job, say(f"about {left} left", f"约剩 {left}"))
        else:
            _show_progress(
                job, say("starting, or waiting for another job", "正在启动或等待其他任务")
            )
        st.caption(
            say("You can leave this page; the job goes on.", "可以离开本页，任务会继续进行。")
        )
        if st.button(say("Cancel", "取消"), key="cancel"):
            job.cancel()
            st.rerun()


def _show_progress(job: Job, status: str) -> None:
    done, total = job.done, job.total
    st.progress(
        done / total,
        say(f"{done:,} of {total:,} rows, {status}", f"{done:,} / {total:,} 行，{status}"),
    )
