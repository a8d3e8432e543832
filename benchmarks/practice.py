"""The size of the practice page for the whole bank, and how soon Chromium has a problem on screen."""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from timing import QUIZGEN, compile_bytecode, timed

import quizgen

MOST_MEGABYTES, MOST_MILLISECONDS = 3, 1000
# Stamps the first frame in which there is a field to answer in.
WATCH = """(function watch() {
  if (document.querySelector("#problem:not([hidden]) input")) window.readyAt = performance.now();
  else requestAnimationFrame(watch);
})()"""


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page = Path(scratch, "practice.html")
        print(f"write, 20 variants each: {timed([*QUIZGEN, 'practice', '--html', page, '--seed', 1])}")
        megabytes = page.stat().st_size / 1e6
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        ready = []
        for template in quizgen.list_templates():
            tab = browser.new_page()
            tab.add_init_script(WATCH)
            tab.goto(f"{page.as_uri()}#{template.id}")
            ready.append(tab.wait_for_function("window.readyAt").json_value())
            tab.close()
    print(f"size, {len(ready)} templates: {megabytes:.2f} MB")
    print(f"from opening the file to a problem on screen: median {median(ready):.0f} ms, slowest {max(ready):.0f} ms")
    if megabytes >= MOST_MEGABYTES or max(ready) >= MOST_MILLISECONDS:
        sys.exit("The page is too large or too slow.")


if __name__ == "__main__":
    main()
