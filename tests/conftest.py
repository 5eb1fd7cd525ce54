"""Shared fixtures. With AWASE_REQUIRE_ALL=1, a skipped test is reported as a failure."""

import os
import re
import shutil

import pytest

from knowledge.errors import MissingDependencyError
from recognizer.cli import main

_MISSING_PARSER_MODEL = re.compile(r"the parser model \w+_core_web_sm is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # spaCy's Chinese and English models are not on PyPI, so the `test` extra cannot install them.
    if report.failed and (match := _MISSING_PARSER_MODEL.search(f"{report.longreprtext}{report.capstderr}")):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1] or 0, match[0])
    return _forbid_skip(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


def _forbid_skip(report):
    if report.skipped and os.environ.get("AWASE_REQUIRE_ALL") == "1":
        path, line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"{path}:{line}: {reason} (AWASE_REQUIRE_ALL forbids skips)"
    return report


@pytest.fixture
def awase(capsys, tmp_path, monkeypatch):
    """Run the command in an empty directory, and return its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.fixture(scope="module")
def language(request):
    """An indirect parameter that skips the test if that language's parser is not installed."""
    from alignment import get_parser

    try:
        get_parser(request.param).parse("1")
    except MissingDependencyError as error:
        pytest.skip(str(error))
    return request.param


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        # Chromium's sandbox cannot start as root.
        yield playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML in Chromium, offline. The test fails if the page requests anything or logs an error."""
    context = browser.new_context(offline=True, viewport={"width": 1200, "height": 800})
    file, errors = tmp_path / "shown.html", []

    def open_page(html):
        file.write_text(html, "utf-8")
        page = context.new_page()
        page.on("request", lambda request: request.url == file.as_uri() or errors.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(file.as_uri())
        return page

    yield open_page
    context.close()
    assert errors == []
