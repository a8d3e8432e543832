"""Real browsers. Without them these tests skip, unless QUIZGEN_REQUIRE_BROWSER is set, as .ci/run sets it."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import pytest

pytest.register_assert_rewrite("layouts", "practising")

NODE_MODULES = Path(__file__).parent / "node_modules"
PHONE = {"width": 360, "height": 720}


@pytest.fixture(scope="session")
def require():
    def check(*programs, module):
        if not (all(map(shutil.which, programs)) and find_spec(module) and NODE_MODULES.exists()):
            give_up = pytest.fail if os.environ.get("QUIZGEN_REQUIRE_BROWSER") else pytest.skip
            give_up(f"needs {', '.join(programs)}, {module} and the npm packages that .ci/run installs")

    return check


@pytest.fixture(scope="session")
def browser(require):
    chromium = shutil.which("chromium") or "chromium-browser"
    require(chromium, module="playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which(chromium))
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    """A page at phone width. A script error, or a request to another host, fails the test."""
    context = browser.new_context(viewport=PHONE)
    context.set_default_timeout(15_000)
    faults = []

    def keep_local(route):
        address = urlsplit(route.request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"a request to {route.request.url}")
            return route.abort()
        return route.continue_()

    context.route("**/*", keep_local)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def assert_accessible():
    """No serious axe-core finding, and nothing wider than the screen."""

    def check(page):
        page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run()")["violations"]
        serious = [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
        assert serious == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
