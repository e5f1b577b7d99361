"""Every page at three sizes, in light and dark, into `screenshots/`: `make screenshots`."""

from itertools import product
from pathlib import Path

from covercore.ui.navigation import MENU

from covercore.study.model import Study
from tests.browser.harness import address, chromium, serving, settled, visiting

FOLDER = Path(__file__).parents[1] / "screenshots"
SIZES = ((1366, 768), (1920, 1080), (390, 1700))  # the phone is tall, to show what it scrolls to


def main() -> None:
    study = Study().with_steps(("covering",) * 3)
    names = [name for pages in MENU.values() for name, *_ in pages]
    with serving() as server, chromium() as browser:
        for (width, height), scheme in product(SIZES, ("light", "dark")):
            with visiting(browser, width, height, color_scheme=scheme) as page:
                for name in names:
                    page.goto(address(server, study, "" if name == names[0] else name))
                    settled(page)
                    page.screenshot(path=FOLDER / f"{width}-{scheme}-{name}.png")


if __name__ == "__main__":
    main()
