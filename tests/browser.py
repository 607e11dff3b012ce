"""Serve the app and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command, port, **options):
    """Run a command that serves on the port, and kill it afterwards."""
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | options.pop("env", {})
    with subprocess.Popen(list(map(str, command)), env=environment, **options) as process:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@contextmanager
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH, or named by CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


def visit(browser, address, locale="en-US", **options):
    context = browser.new_context(
        locale=locale, viewport={"width": 1440, "height": 1000}, **options
    )
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.goto(address)
    return page


def press(page, key):
    page.locator(f".st-key-{key} button:visible").first.click()


def classify(page, text):
    page.locator("textarea").fill(text)
    press(page, "classify")


def flip(page, part):
    page.locator(f".st-key-part_{part} label").first.click()


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)


def download(page, kind, folder):
    with page.expect_download() as started:
        press(page, f"download_{kind}")
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename
