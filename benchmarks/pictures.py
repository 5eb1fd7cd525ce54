"""Regenerate the screenshots in docs/images. Requires Chromium and the `test` extra."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.service import start_server
from recognizer import Recognizer

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PAIR = "太郎は昨日、駅前の書店で小説を3冊買った。", "太郎は店で高い本を5冊購入した。"
SOURCE = """# 中央図書館の臨時休館

中央図書館は、空調設備の工事のため11月4日から休館します。12月19日に再開します。

## 休館中のサービス

- 予約した資料は、市役所の臨時窓口で受け取れます。
- 電子書籍の貸し出しは通常どおり行います。

## 分館

東分館は休館中も開館します。学習席を30席増やします。
"""
SUMMARY = """中央図書館は工事のため休館する。12月19日に再開する。
東分館は学習席を50席増やす。来館者には記念品を配る。"""


def main() -> None:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("Chromium is not installed")
    verdict = Recognizer.load().judge(*PAIR)
    with sync_playwright() as playwright:
        # Chromium's sandbox cannot start as root.
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)
        page = browser.new_page(viewport={"width": 900, "height": 1600}, device_scale_factor=2, offline=True)
        page.set_content(verdict.to_html())
        bottom = page.locator(".columns").evaluate("node => node.getBoundingClientRect().top")
        page.screenshot(path=IMAGES / "alignment.png", clip={"x": 0, "y": 0, "width": 900, "height": bottom})
        page.locator("svg").last.screenshot(path=IMAGES / "matrix.png")
        page.goto("about:blank")  # `set_content` keeps the previous content security policy.
        page.set_content(Recognizer.load().verify({"notice.md": SOURCE}, SUMMARY).to_html())
        page.locator("#claim-3 .passage").click()
        page.locator("main").screenshot(path=IMAGES / "verify.png")
        with start_server("--lang=ja") as server:
            page = browser.new_page(viewport={"width": 1100, "height": 1250})
            page.goto(f"http://127.0.0.1:{server.port}")
            page.get_by_label("Source").fill(SOURCE)
            page.get_by_label("Answer").fill(SUMMARY)
            page.get_by_role("button").click()
            page.frame_locator("iframe").locator("#claim-3 .passage").click()
            page.evaluate("scrollTo(0, 0)")
            page.screenshot(path=IMAGES / "service.png")


if __name__ == "__main__":
    main()
