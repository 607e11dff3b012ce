"""Take a file, keep it on disk, and let the user settle its sheet and header row."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seb_gcn.limits import MAX_UNPACKED_MB
from seb_gcn.tables.cells import Row
from seb_gcn.tables.files import SUFFIXES
from seb_gcn.tables.reader import SeveralSheetsError, Table, open_table
from seb_gcn.tables.records import sheet_names
from seb_gcn.ui.wording import notice, say


def remember[Value](slot: str, identity: object, make: Callable[[], Value]) -> Value:
    """Keep one value for the visit, and make it anew when what it depends on changes."""
    if slot not in st.session_state or st.session_state[slot][0] != identity:
        st.session_state[slot] = identity, make()
    return st.session_state[slot][1]


def safe_name(name: str) -> str:
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]|\.$', "_", name)[-80:] or "_"


class Held:
    """An upload on disk, with each way it has been read. The file goes when this object does."""

    def __init__(self, upload: UploadedFile) -> None:
        self.id = upload.file_id
        self._folder = TemporaryDirectory(prefix="seb-gcn-")
        self.path = Path(self._folder.name) / safe_name(upload.name)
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


def take_file(slot: str, what: str) -> Held | None:
    limit = st.get_option("server.maxUploadSize")
    upload = st.file_uploader(
        what
        + say(
            f": up to {limit} MB, or {MAX_UNPACKED_MB:,} MB unpacked",
            f"：不超过 {limit} MB，解压后不超过 {MAX_UNPACKED_MB:,} MB",
        ),
        type=list(SUFFIXES),
        key=upload_key(slot),
    )
    if upload is None:
        st.session_state.pop(f"held_{slot}", None)
        return None
    with st.spinner(say("Reading the file…", "正在读取文件……")):
        return remember(f"held_{slot}", upload.file_id, lambda: Held(upload))


def upload_key(slot: str) -> str:
    return f"upload_{slot}_{st.session_state.get('jobs_started', 0)}"


def empty_uploads() -> None:
    st.session_state.jobs_started = st.session_state.get("jobs_started", 0) + 1  # a new key does


def choose_layout(
    held: Held, for_header: DeltaGenerator, for_sheet: DeltaGenerator
) -> tuple[Table, list[Row]]:
    """Return the table as the user wants it read, with its first rows."""
    if held.rivals:
        notice(
            say(
                f"Several sheets hold text: {', '.join(held.rivals)}. Only the chosen one is read.",
                f"有多个工作表含有文本：{'、'.join(held.rivals)}。只会读取所选的一个。",
            )
        )
    sheet = held.found.dialect.sheet or None
    if len(held.sheets) > 1:
        first = held.sheets.index(held.found.dialect.sheet)
        sheet = for_sheet.selectbox(
            say("Sheet", "工作表"), held.sheets, first, key=f"sheet_{held.id}"
        )
    table, rows = held.read(sheet, None)
    if table.layout.dialect.kind in ("jsonl", "parquet"):
        return table, rows
    header_row = for_header.number_input(
        say("Header row (0: none)", "表头所在行（0 为无）"),
        min_value=0,
        value=table.layout.header_row,
        key=f"header_{held.id}_{sheet}",
    )
    return held.read(sheet, header_row)
