import pytest

from tests.browser import harness


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    harness.needs(harness.CHROMIUM, "Chromium is not on PATH")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving() as server:
        yield server
        assert "Traceback" not in server.output(), server.output()


@pytest.fixture
def page(browser):
    with harness.visiting(browser) as page:
        yield page
