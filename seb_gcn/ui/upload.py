"""Take a file, preview what will be read from it, and start its job."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seb_gcn.jobs.job import Request
from seb_gcn.limits import MAX_UNPACKED_MB
from seb_gcn.parts import parts_on
from seb_gcn.tables import guess
from seb_gcn.tables.cells import Row, as_text, row_text
from seb_gcn.tables.files import SUFFIXES
from seb_gcn.tables.reader import SeveralSheetsError, Table, open_table, unique_names
from seb_gcn.tables.records import sheet_names
from seb_gcn.ui import session
from seb_gcn.ui.wording import language, notice, say


def show_upload() -> None:
    state = st.session_state
    limit = st.get_option("server.maxUploadSize")
    upload = st.file_uploader(
        say(
            f"A spreadsheet or text file, as it is: up to {limit} MB, "
            f"or {MAX_UNPACKED_MB:,} MB unpacked",
            f"直接上传表格或文本文件：不超过 {limit} MB，解压后不超过 {MAX_UNPACKED_MB:,} MB",
        ),
        type=list(SUFFIXES),
        key=f"upload_{state.get('jobs_started', 0)}",  # a new key empties it
    )
    if upload is None:
        state.pop("held", None)
        return
    with st.container(border=True):
        _set_up(_hold(upload))


class _Held:
    """An upload on disk, with each way it has been read. The file goes when this object does."""

    def __init__(self, upload: UploadedFile) -> None:
        self.id = upload.file_id
        self._folder = TemporaryDirectory(prefix="seb-gcn-")
        self.path = (
            Path(self._folder.name) / re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", upload.name)[-80:]
        )
        self.path.write_bytes(upload.getbuffer())
        self._read: dict[object, tuple[Table, list[Row]]] = {}
        self.rivals: list[str] = []  # sheets that all hold text
        try:
            self.found = self.read(None, None)[0].layout
        except SeveralSheetsError as error:
            self.rivals = error.sheets
            self.found = self.read(error.sheets[0], None)[0].layout
        self.sheets = sheet_names(self.path) if self.found.dialect.sheet else []

    def read(self, sheet: str | None, header_row: int | None) -> tuple[Table, list[Row]]:
        if (sheet, header_row) not in self._read:
            table = open_table(self.path, sheet, header_row)
            layout = table.layout
            same = [(layout.dialect.sheet or None, row) for row in (header_row, layout.header_row)]
            self._read |= dict.fromkeys([(sheet, header_row), *same], (table, table.sample()))
        return self._read[sheet, header_row]


def _hold(upload: UploadedFile) -> _Held:
    state = st.session_state
    if "held" not in state or state.held.id != upload.file_id:
        with st.spinner(say("Reading the file…", "正在读取文件……")):
            state.held = _Held(upload)
    return state.held


def _set_up(held: _Held) -> None:
    if held.rivals:
        notice(
            say(
                f"Several sheets hold text: {', '.join(held.rivals)}. "
                "A job labels the one chosen here.",
                f"有多个工作表含有文本：{'、'.join(held.rivals)}。每个任务只标注这里所选的一个。",
            )
        )
    for_text, for_header, for_sheet = st.columns([3, 1, 1])
    sheet = held.found.dialect.sheet or None
    if len(held.sheets) > 1:
        first = held.sheets.index(held.found.dialect.sheet)
        sheet = for_sheet.selectbox(
            say("Sheet", "工作表"), held.sheets, first, key=f"sheet_{held.id}"
        )
    table, rows = held.read(sheet, None)
    if table.layout.dialect.kind not in ("jsonl", "parquet"):
        header_row = for_header.number_input(
            say("Header row (0: none)", "表头所在行（0 为无）"),
            min_value=0,
            value=table.layout.header_row,
            key=f"header_{held.id}_{sheet}",
        )
        table, rows = held.read(sheet, header_row)
    layout = table.layout
    chosen = for_text.multiselect(
        say("Text columns, title first", "文本列（标题在前）"),
        layout.columns,
        guess.suggest_text(layout.columns, rows),
        key=f"columns_{held.id}_{sheet}_{layout.header_row}",
        placeholder=say("Choose at least one", "请至少选择一列"),
    )
    _preview(layout.columns, rows[:6], chosen)
    parts_on(session.without())
    start = say(f"Label {layout.rows:,} rows", f"标注 {layout.rows:,} 行")
    if st.button(start, type="primary", disabled=not chosen, key="start"):
        date = guess.suggest_date(layout.columns, rows)
        settings = session.model_name(), session.without(), language()
        job = session.workspace().add_job(Request(str(held.path), layout, chosen, date, *settings))
        st.session_state.shown_job = job.folder.name
        st.session_state.jobs_started = st.session_state.get("jobs_started", 0) + 1
        st.rerun()


def _preview(columns: list[str], rows: list[Row], chosen: list[str]) -> None:
    indices = list(map(columns.index, chosen))
    (read,) = unique_names([say("What the model will read", "模型将读到的文本")], columns)
    cells = [[row_text(row, indices), *map(as_text, row)] for row in rows]
    frame = pd.DataFrame([[cell[:200] for cell in row] for row in cells], columns=[read, *columns])
    wide = st.column_config.TextColumn(width="large", pinned=True)
    st.dataframe(frame, hide_index=True, column_config={read: wide})
