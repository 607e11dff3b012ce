import subprocess
import sys

from playwright.sync_api import expect

from seb_gcn.ui.launch import SITE
from tests.browser import chromium, free_port, serving, visit


def test_an_installed_wheel_serves_the_app_from_any_folder(tmp_path):
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "-q"]
    subprocess.run([*pip, "--target", installed, SITE], check=True)
    port = free_port()
    command = [sys.executable, installed / "bin" / "seb-gcn", "app", "--port", port]
    place = {"cwd": tmp_path, "env": {"PYTHONPATH": str(installed)}}
    assert (installed / "seb_gcn" / "site" / ".streamlit" / "config.toml").is_file()
    with chromium() as browser, serving(command, port, **place) as address:
        page = visit(browser, address)
        page.get_by_role("button", name="Headline").click()
        expect(page.locator(".seb-topic")).to_have_text("Sports 体育")
        assert page.get_by_role("button", name="Deploy").count() == 0  # our settings were read
