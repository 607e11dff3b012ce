"""The limits on input that the docs state. The upload limit is in `.streamlit/config.toml`."""

MAX_CHARACTERS = 200_000  # in one text
MAX_UNPACKED_MB = 1024  # of a compressed file, workbook or Parquet file
