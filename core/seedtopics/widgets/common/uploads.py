"""Uploading a table, and correcting how it is read."""

from typing import Any, NamedTuple

import streamlit as st

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.formats.workbooks import sheet_names
from seedtopics.tables.overrides import SEPARATORS, Overrides
from seedtopics.tables.reader import SUFFIXES, applicable_overrides

_AUTOMATIC = "Automatic"
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 without a byte order mark",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified (GB)",
    "cp950": "Chinese, traditional (Big5)",
}


class Upload(NamedTuple):
    """In the order in which the readers take them."""

    data: bytes
    name: str
    overrides: Overrides


def upload_table(label: str, key: str) -> Upload | None:
    upload = st.file_uploader(label, SUFFIXES, key=f"upload {key}")
    return with_overrides(upload.getvalue(), upload.name, upload.file_id) if upload else None


def with_overrides(data: bytes, name: str, key: str) -> Upload:
    """The choices stand above whatever the reader says, so they are there when it refuses the file too."""
    chosen: dict[str, Any] = {}
    if offered := applicable_overrides(name):
        with st.expander("Misread? Choose how to read it", key=f"overrides {key}"), st.container(horizontal=True):
            chosen = {override: _choice(override, data, key) for override in offered}
    return Upload(data, name, Overrides(**chosen))


def _choice(name: str, data: bytes, key: str) -> object:
    common: dict[str, Any] = {"placeholder": _AUTOMATIC, "key": f"{name} {key}", "width": 255}
    if name == "header_row":
        return st.number_input("Header row (0 for none)", 0, 10_000, None, **common)
    if name == "sheet":
        return st.selectbox("Sheet", _sheets(key, data), None, **common)
    if name == "separator":
        return st.selectbox("Separator", list(SEPARATORS), None, str.capitalize, **common)
    return st.selectbox("Encoding", list(_ENCODINGS), None, _ENCODINGS.__getitem__, **common)


@st.cache_data(max_entries=4, show_spinner=False)
def _sheets(key: str, _data: bytes) -> list[str]:
    try:
        return sheet_names(_data)
    except SeedtopicsError:
        return []  # the reader is about to say why
