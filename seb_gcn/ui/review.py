"""A finished job's table: filter it, correct labels, open a row in Classify."""

from typing import Any

import pandas as pd
import streamlit as st

from seb_gcn.jobs import results
from seb_gcn.jobs.job import Job
from seb_gcn.ui.answer import open_text
from seb_gcn.ui.wording import language, say, showing_errors, topic_name

PAGE = 200  # rows


def show_review(job: Job) -> None:
    model, name = job.fact("model"), job.folder.name
    names = {label: topic_name(label, model["english"]) for label in model["labels"]}
    st.subheader(say("Review, least sure first", "复核（把握最小的在前）"), anchor=False)
    by_topic, by_confidence, by_flag, by_page = st.columns(
        [3, 3, 2, 2], vertical_alignment="bottom"
    )
    topics = by_topic.multiselect(
        say("Model's topic", "模型判断的主题"),
        names,
        format_func=names.__getitem__,
        placeholder=say("All", "全部"),
        key=f"topics_{name}",
        persist_state="session",
    )
    low, high = by_confidence.slider(
        say("Confidence", "置信度"),
        0,
        100,
        (0, 100),
        format="%d%%",
        key=f"range_{name}",
        persist_state="session",
    )
    flagged = by_flag.toggle(
        say("Needs review", "只看需复核"), key=f"flag_{name}", persist_state="session"
    )
    chosen = results.Filter(tuple(topics), low / 100, high / 100, flagged)
    found = results.count(job, chosen)
    pages = max(1, -(-found // PAGE))
    page = by_page.number_input(
        say(f"Page, of {pages:,}", f"页码（共 {pages:,} 页）"),
        1,
        pages,
        key=f"page_{name}_{chosen}",
        persist_state="session",
    )
    st.caption(
        say(
            f"{found:,} rows. Double-click a correction to choose it; it is saved at once.",
            f"共 {found:,} 行。双击“修正”单元格即可选择主题，修改会立即保存。",
        )
    )
    _show_table(job, chosen, page, names)


def _show_table(job: Job, chosen: results.Filter, page: int, names: dict[str, str]) -> None:
    state = st.session_state
    key = f"table_{job.folder.name}_{chosen}_{page}_{language()}"
    # The editor loses edits if its data changes under it, so it keeps the rows it opened with.
    if key not in state or state.get("table_key") != key:
        rows = results.least_sure(job, chosen, (page - 1) * PAGE, PAGE)
        frame = pd.DataFrame(
            rows, columns=["row", "text", "label", "correction", "confidence", "note"]
        )
        frame["row"] += 1
        frame["open"] = say("Explain", "查看")
        for column in ("label", "correction"):
            frame[column] = frame[column].map(names).astype("string")
        state.table_key, state.table, state.table_saved = key, frame, frame.correction.copy()
    config = st.column_config
    edited = st.data_editor(
        state.table,
        key=key,
        hide_index=True,
        height=min(460, 35 * len(state.table) + 38),
        placeholder="",
        disabled=["row", "text", "label", "confidence", "note"],
        column_config={
            "row": config.NumberColumn(say("Row", "行"), width=55),
            "text": config.TextColumn(say("Text", "文本"), width=380),
            "label": config.TextColumn(say("Model's topic", "模型判断"), width=125),
            "correction": config.SelectboxColumn(
                say("Correction", "修正"), width=125, options=names.values()
            ),
            "confidence": config.ProgressColumn(
                say("Confidence", "置信度"), width=110, format="percent", min_value=0, max_value=1
            ),
            "note": config.TextColumn(say("Note", "备注"), width=150),
            "open": config.ButtonColumn("", width=70, type="tertiary", key="open_row"),
        },
    )
    with showing_errors():
        _save(job, edited, {shown: label for label, shown in names.items()})
    if state.get("open_row"):
        open_text(results.full_text(job, int(edited.row[state.open_row.row]) - 1))
        st.switch_page("pages/classify.py")


def _save(job: Job, edited: Any, labels: dict[str, str]) -> None:
    """Save only what this tab changed since it last saved, so as not to undo another tab's work."""
    now = edited.correction.fillna("")
    changed = now != st.session_state.table_saved.fillna("")
    if changed.any():
        pairs = zip(edited.row[changed], now[changed], strict=True)
        results.correct(job, {int(row) - 1: labels.get(shown) for row, shown in pairs})
        st.session_state.table_saved = now
