"""The command line that the recipes share."""

import argparse
import logging
from pathlib import Path

import platformdirs

from seb_gcn.catalogue import BUNDLED


def recipe_arguments(description: str | None) -> argparse.ArgumentParser:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument(
        "--cache",
        type=Path,
        default=platformdirs.user_cache_path("seb-gcn") / "recipes",
        help="where an interrupted run keeps its work; empty it after changing a setting",
    )
    parser.add_argument("--output", type=Path, default=BUNDLED, help="the folder of weights")
    parser.add_argument("--device", help="cpu or cuda (default: cuda where there is one)")
    return parser
