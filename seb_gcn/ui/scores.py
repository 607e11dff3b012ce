"""The Evaluate page: score the sidebar's model on labelled rows, and show where it errs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from seb_gcn.jobs.labeller import SAVE_EVERY
from seb_gcn.text.batches import in_batches
from seb_gcn.training.evaluation import CONFIDENT, Exam, evaluate, set_exam
from seb_gcn.ui import session
from seb_gcn.ui.answer import open_text
from seb_gcn.ui.held import remember
from seb_gcn.ui.labelled import Given
from seb_gcn.ui.score_charts import confusion_chart, reliability_chart
from seb_gcn.ui.wording import notice, say, topic_name

LISTED = 500  # rows in a table


def show_evaluation(given: Given) -> None:
    model = session.classifier()
    identity = given.identity, session.model_name(), session.without()
    exam = remember("exam", identity, lambda: set_exam(given.rows, model.labels))
    for remark in exam.remarks:
        notice(say(*remark))
    probabilities = _answer(exam, remember("answered", identity, list))
    report = remember("report", identity, lambda: evaluate(exam, probabilities, model.labels))
    names = [topic_name(label, model.settings.english) for label in model.labels]
    show_headline_scores(report)

    classes, reliability = st.columns([3, 2], border=True)
    with classes:
        _show_classes(report, names)
    reliability.markdown(
        say(
            "**Reliability.** Honest confidence lies on the dashes.",
            "**可靠性**：置信度准确时应落在虚线上。",
        )
    )
    reliability.altair_chart(reliability_chart(report["reliability"]))

    guess, truth = probabilities.argmax(1), np.array(exam.truth)
    with st.container(border=True):
        st.markdown(
            say(
                "**Confusion.** Click a cell for its rows.",
                "**混淆矩阵**：点击格子可查看对应的行。",
            )
        )
        chart = confusion_chart(report["confusion"], names)
        for cell in st.altair_chart(chart, on_select="rerun", key="confusion").selection.cell:
            inside = (truth == cell["truth"]) & (guess == cell["guess"])
            _show_rows(exam, probabilities, inside, names, "cell")
    wrong = (guess != truth) & (probabilities.max(1) >= CONFIDENT)
    st.subheader(say("Likely wrong labels", "可能标错的行"), anchor=False)
    st.caption(
        say(
            f"Rows that the model disputes at {CONFIDENT:.0%} confidence or more: {wrong.sum():,}",
            f"模型以不低于 {CONFIDENT:.0%} 的置信度对 {wrong.sum():,} 行持不同意见。",
        )
    )
    if wrong.any():
        _show_rows(exam, probabilities, wrong, names, "wrong")


def show_headline_scores(report: dict[str, Any]) -> None:
    low, high = report["accuracy_interval"]
    figures = {
        say("Accuracy", "准确率"): f"{report['accuracy']:.1%}",
        say("Its 95% interval", "95% 置信区间"): f"{100 * low:.1f}–{high:.1%}",
        say("Macro F1", "宏平均 F1"): f"{report['macro_f1']:.1%}",
        say("Calibration error", "校准误差"): f"{report['calibration_error']:.3f}",
        say("Rows scored", "计分行数"): f"{report['rows']:,}",
    }
    for column, figure in zip(st.columns([1, 1.4, 1, 1, 1]), figures.items(), strict=True):
        column.metric(*figure, border=True)


def _answer(exam: Exam, answered: list[np.ndarray]) -> np.ndarray:
    """`answered` outlives this run, so a click loses no more than one batch."""
    model, total = session.classifier(), len(exam.texts)
    done, bar = sum(map(len, answered)), st.empty()
    size = SAVE_EVERY[model.device.type]
    for batch in in_batches(exam.texts[done:], model.settings.reading_budget, size):
        bar.progress(done / total, say(f"{done:,} of {total:,} rows", f"{done:,} / {total:,} 行"))
        answered.append(model.predict_proba(batch, session.without()))
        done += len(batch)
    bar.empty()
    return np.concatenate(answered)


def _show_classes(report: dict[str, Any], names: Sequence[str]) -> None:
    frame = pd.DataFrame(report["per_class"].values())
    frame.insert(0, "name", names)
    shares = {
        "precision": say("Precision", "精确率"),
        "recall": say("Recall", "召回率"),
        "f1": "F1",
    }
    st.markdown(say("**Each class**", "**各类别**"))
    st.dataframe(
        frame[frame.rows > 0],
        hide_index=True,
        height=min(380, 35 * int((frame.rows > 0).sum()) + 38),
        column_config={
            "name": say("Class", "类别"),
            "rows": say("Rows", "行数"),
            **{
                name: st.column_config.ProgressColumn(
                    title, width=110, format="%.2f", min_value=0, max_value=1
                )
                for name, title in shares.items()
            },
        },
    )


def _show_rows(
    exam: Exam, probabilities: np.ndarray, chosen: np.ndarray, names: Sequence[str], key: str
) -> None:
    """Surest first."""
    confidence = probabilities.max(1)
    places = sorted(np.flatnonzero(chosen), key=lambda at: -confidence[at])[:LISTED]
    frame = pd.DataFrame(
        {
            "row": exam.rows[at],
            "text": " ".join(exam.texts[at][:120].split()),
            "theirs": names[exam.truth[at]],
            "ours": names[probabilities[at].argmax()],
            "confidence": confidence[at],
            "open": say("Explain", "查看"),
        }
        for at in places
    )
    config = st.column_config
    st.dataframe(
        frame,
        hide_index=True,
        key=f"rows_of_{key}",
        column_config={
            "row": config.NumberColumn(say("Row", "行"), width=55),
            "text": config.TextColumn(say("Text", "文本"), width=430),
            "theirs": say("The file's label", "文件中的标签"),
            "ours": say("The model's", "模型的判断"),
            "confidence": config.NumberColumn(say("Confidence", "置信度"), format="percent"),
            "open": config.ButtonColumn("", width=70, type="tertiary", key=f"open_{key}"),
        },
    )
    if chosen.sum() > LISTED:
        st.caption(say(f"The surest {LISTED} are listed.", f"仅列出置信度最高的 {LISTED} 行。"))
    if clicked := st.session_state.get(f"open_{key}"):
        open_text(exam.texts[places[clicked.row]])
        st.switch_page("pages/classify.py")
