"""Preview what will be read from an uploaded file, and start its job."""

import pandas as pd
import streamlit as st

from seb_gcn.jobs.job import Request
from seb_gcn.parts import parts_on
from seb_gcn.tables import guess
from seb_gcn.tables.cells import Row, as_text, row_text
from seb_gcn.tables.reader import unique_names
from seb_gcn.ui import session
from seb_gcn.ui.held import Held, choose_layout, empty_uploads, take_file
from seb_gcn.ui.wording import language, say


def show_upload() -> None:
    what = say("A spreadsheet or text file, as it is", "直接上传表格或文本文件")
    if held := take_file("bulk", what):
        with st.container(border=True):
            _set_up(held)


def _set_up(held: Held) -> None:
    for_text, for_header, for_sheet = st.columns([3, 1, 1])
    table, rows = choose_layout(held, for_header, for_sheet)
    layout = table.layout
    chosen = for_text.multiselect(
        say("Text columns, title first", "文本列（标题在前）"),
        layout.columns,
        guess.suggest_text(layout.columns, rows),
        key=f"columns_{held.id}_{layout.dialect.sheet}_{layout.header_row}",
        placeholder=say("Choose at least one", "请至少选择一列"),
    )
    _preview(layout.columns, rows[:6], chosen)
    parts_on([*session.without(), *session.lacking()])
    start = say(f"Label {layout.rows:,} rows", f"标注 {layout.rows:,} 行")
    if st.button(start, type="primary", disabled=not chosen, key="start"):
        date = guess.suggest_date(layout.columns, rows)
        own = session.own_model()
        name = own.name if own else session.model_name()
        request = Request(str(held.path), layout, chosen, date, name, session.without(), language())
        job = session.workspace().add_job(request, own.model_folder if own else None)
        st.session_state.shown_jobs = job.folder.name
        empty_uploads()
        st.rerun()


def _preview(columns: list[str], rows: list[Row], chosen: list[str]) -> None:
    indices = list(map(columns.index, chosen))
    (read,) = unique_names([say("What the model will read", "模型将读到的文本")], columns)
    cells = [[row_text(row, indices), *map(as_text, row)] for row in rows]
    frame = pd.DataFrame([[cell[:200] for cell in row] for row in cells], columns=[read, *columns])
    wide = st.column_config.TextColumn(width="large", pinned=True)
    st.dataframe(frame, hide_index=True, column_config={read: wide})
