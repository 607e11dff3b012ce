"""The command line and the cache that the recipes share."""

import argparse
import logging
import pickle
from collections.abc import Callable
from pathlib import Path

import platformdirs

from seb_gcn.catalogue import BUNDLED
from seb_gcn.disk import replacing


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


def cached[Value](path: Path, make: Callable[[], Value]) -> Value:
    """Make a value once, however often the recipe is started."""
    if not path.exists():
        with replacing(path) as partial:
            partial.write_bytes(pickle.dumps(make()))
    value: Value = pickle.loads(path.read_bytes())
    return value
