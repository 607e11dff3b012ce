"""One of the visitor's models: watch it train, then use or download it."""

import io
import zipfile
from functools import partial
from pathlib import Path

import streamlit as st

from seb_gcn.catalogue import read_metrics
from seb_gcn.jobs.training import TrainingJob
from seb_gcn.ui import session
from seb_gcn.ui.held import safe_name
from seb_gcn.ui.job_status import choose_folder, is_running, offer_resume, show_stage
from seb_gcn.ui.score_charts import curve_charts
from seb_gcn.ui.scores import show_headline_scores
from seb_gcn.ui.wording import say, showing_errors


def show_own_models() -> None:
    jobs = session.workspace().trainings()
    folder = choose_folder(
        "models",
        say("Your models", "我的模型"),
        lambda folder: jobs[folder.name].name if folder.name in jobs else folder.name,
        say(
            "This removes the model. Bulk jobs that use it go on.",
            "将删除此模型。使用它的批量任务不受影响。",
        ),
    )
    if folder is None:
        return
    job = TrainingJob(folder)
    if is_running(job):
        _watch(job)
    elif job.finished:
        _show_finished(job)
    else:
        offer_resume(job)
        _show_curves(job.progress.curve)


@st.fragment(run_every=1)
def _watch(job: TrainingJob) -> None:
    with showing_errors():
        if job.cancelled or not is_running(job):
            st.rerun()
        show_stage(job)
        _show_curves(job.progress.curve)


def _show_finished(job: TrainingJob) -> None:
    metrics = read_metrics(job.model_folder)
    if job.folder.name not in st.session_state.offered_models:  # it finished since the sidebar
        st.rerun()
    with st.container(horizontal=True):
        chosen = session.model_name() == job.folder.name
        st.button(
            say("In use", "正在使用") if chosen else say("Use this model", "使用此模型"),
            type="primary",
            disabled=chosen,
            on_click=lambda: st.session_state.update(model=job.folder.name),
            key="use_model",
        )
        st.download_button(
            say("Download", "下载"),
            partial(_zipped, job.model_folder, safe_name(job.name)),
            f"{safe_name(job.name)}.zip",
            icon=":material/download:",
            on_click="ignore",
            key="download_model",
        )
    show_headline_scores(metrics["dev"])
    st.caption(
        say(
            "These are the dev rows, which also chose the weights. For a fair figure, score other "
            "labelled text on the Evaluate page.",
            "以上是验证集上的结果，而权重也是据此选出的。要得到公允的数字，请在“评测”页使用另一批带标签的文本。",
        )
    )
    _show_curves(metrics["curve"])


def _show_curves(curve: list[dict[str, float]]) -> None:
    if curve:
        titles = say("**Loss**", "**损失**"), say("**Macro F1** on dev rows", "验证集**宏平均 F1**")
        columns = st.columns(2, border=True)
        for column, title, chart in zip(columns, titles, curve_charts(curve), strict=True):
            column.markdown(title)
            column.altair_chart(chart)


def _zipped(folder: Path, name: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, name / path.relative_to(folder))
    return packed.getvalue()
