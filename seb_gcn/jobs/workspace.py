"""One person's jobs, in a folder that only their key names."""

import os
import re
import secrets
import shutil
import time
from dataclasses import replace
from pathlib import Path

import platformdirs

from seb_gcn.jobs.job import Job, Request

_KEY = re.compile(r"[0-9a-f]{32}")


def home() -> Path:
    return Path(os.environ.get("SEB_GCN_HOME") or platformdirs.user_data_path("seb-gcn", False))


def valid_key(key: str | None) -> str:
    """The given key if we could have made it, else a new one."""
    return key if key and _KEY.fullmatch(key) else secrets.token_hex(16)


class Workspace:
    def __init__(self, key: str | None) -> None:
        """With no key, this is the workspace of whoever runs the app for themselves."""
        self.folder = home() / "workspaces" / (valid_key(key) if key else "local")

    def job_folders(self) -> dict[str, Path]:
        """By name, newest first. A name starts with the job's time of creation."""
        found = sorted(self.folder.glob("jobs/*/job.json"), reverse=True)
        return {path.parent.name: path.parent for path in found}

    def add_job(self, request: Request) -> Job:
        """Make a job with its own copy of the request's input."""
        for private in (home(), self.folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = self.folder / "jobs" / f"{time.time_ns() // 10**6}-{secrets.token_hex(4)}"
        source = Path(request.input)
        try:
            (folder / "input").mkdir(parents=True)
            shutil.copyfile(source, folder / "input" / source.name)
            return Job.create(folder, replace(request, input=f"input/{source.name}"))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
