"""Find the app's files, in a wheel or a checkout, and serve them."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"


def serve(host: str, port: int | None) -> None:
    from streamlit.web.cli import main

    chosen = [] if port is None else [f"--server.port={port}"]
    main(["run", str(SITE / "app.py"), f"--server.address={host}", *chosen], prog_name="streamlit")
