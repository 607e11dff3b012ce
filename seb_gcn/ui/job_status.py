"""Choose one of the visitor's jobs, watch it, and cancel, resume or delete it."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from html import escape
from pathlib import Path

import streamlit as st

from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.background import keep_running, resume
from seb_gcn.jobs.job import Job
from seb_gcn.jobs.staged import STAGES, StagedJob
from seb_gcn.jobs.task import delete_job
from seb_gcn.jobs.workspace import KINDS
from seb_gcn.ui import session
from seb_gcn.ui.sidebar import PART_NAMES
from seb_gcn.ui.wording import notice, say, showing_errors


def is_running(job: Job | StagedJob) -> bool:
    """Whether it runs, having started it if it should."""
    return keep_running(job, session.load_classifier, session.device_name())


def revive_jobs() -> None:
    """Once a visit, restart whatever a stopped server left unfinished."""
    if not st.session_state.get("revived"):
        st.session_state.revived = True
        for kind, opened in KINDS.items():
            for folder in session.workspace().job_folders(kind).values():
                with suppress(SebGcnError, OSError):  # said when that job is opened
                    is_running(opened(folder))


def choose_job() -> Job | None:
    loses = say("This removes its file, results and corrections.", "将删除其文件、结果和修正。")
    folder = choose_folder("jobs", say("Your jobs", "我的任务"), job_title, loses)
    return Job(folder) if folder else None


def choose_folder(kind: str, title: str, name_of: Callable[[Path], str], loses: str) -> Path | None:
    """A menu of the visitor's jobs of one kind, with a button to delete the chosen one."""
    state, folders = st.session_state, session.workspace().job_folders(kind)
    if not folders:
        return None
    shown, menu = f"shown_{kind}", f"menu_{kind}"
    wanted = state.get(shown) or st.query_params.get("job")
    chosen = state[shown] = state[menu] = wanted if wanted in folders else next(iter(folders))
    session.keep_in_address("job", chosen)
    names = {name: name_of(folder) for name, folder in folders.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            title,
            names,
            format_func=names.__getitem__,
            key=menu,
            on_change=lambda: state.update({shown: state[menu]}),
        )
        with st.popover(say("Delete", "删除"), icon=":material/delete:", key=f"ask_{chosen}"):
            st.write(loses)
            if st.button(say("Delete for good", "永久删除"), key=f"delete_{chosen}"):
                delete_job(folders[chosen])
                st.rerun()
    if state.workspace:
        st.caption(
            say(
                "Bookmark this page to come back. Anyone with its address can open your work.",
                "请收藏本页以便再次访问。任何得到此网址的人都能打开你的任务和模型。",
            )
        )
    return folders[chosen]


def created(folder: Path) -> str:
    moment = datetime.datetime.fromtimestamp(int(folder.name.partition("-")[0]) / 1000)
    return f"{moment:%Y-%m-%d %H:%M:%S}"


def job_title(folder: Path) -> str:
    return " · ".join([*(path.name for path in folder.glob("input/*")), created(folder)])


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
    if is_running(job):
        _watch(job)
    elif not job.finished:
        _show_progress(job, say("stopped", "已停止"))
        offer_resume(job)


def offer_resume(job: Job | StagedJob) -> None:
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


def offer_cancel(job: Job | StagedJob) -> None:
    st.caption(say("You can leave this page; the job goes on.", "可以离开本页，任务会继续进行。"))
    if st.button(say("Cancel", "取消"), key="cancel"):
        job.cancel()
        st.rerun()


def show_stage(job: StagedJob) -> None:
    progress = job.progress
    status = say(*STAGES[progress.stage if job.running else "waiting"])
    if job.running and progress.seconds_left is not None:
        left = datetime.timedelta(seconds=round(progress.seconds_left))
        status += say(f", about {left} left", f"，约剩 {left}")
    st.progress(progress.done / progress.total, " · ".join(filter(None, [progress.run, status])))
    offer_cancel(job)


@st.fragment(run_every=0.7)
def _watch(job: Job) -> None:
    with showing_errors():
        if job.cancelled or not is_running(job):
            st.rerun()
        speed = job.running and job.fact("rows_a_second")
        if speed:
            left = datetime.timedelta(seconds=round((job.total - job.done) / speed))
            _show_progress(job, say(f"about {left} left", f"约剩 {left}"))
        else:
            _show_progress(
                job, say("starting, or waiting for another job", "正在启动或等待其他任务")
            )
        offer_cancel(job)


def _show_progress(job: Job, status: str) -> None:
    done, total = job.done, job.total
    st.progress(
        done / total,
        say(f"{done:,} of {total:,} rows, {status}", f"{done:,} / {total:,} 行，{status}"),
    )
