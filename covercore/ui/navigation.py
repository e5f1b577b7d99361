"""The frame around every page: the menu, the study behind it, and messages."""

import os
from pathlib import Path

import streamlit as st

from covercore.base.errors import InputError
from covercore.ui.share.view import share_menu
from covercore.ui.shell.component import hear_events, use_styles
from covercore.ui.shell.run_lock import in_turn
from covercore.ui.shell.session import follow_history, session, write_address
from covercore.ui.shell.widgets import say
from covercore.ui.shell.working import working

# Menu sections, each with its pages: the file's name in `pages/`, a title and a Material icon.
MENU = {
    "": [
        ("explore", "Explore", "hub"),
        ("build", "Build", "draw"),
    ],
    "Experiment": [
        ("compare", "Compare", "compare_arrows"),
        ("learn", "Learn", "trending_up"),
        ("paper", "Paper", "article"),
    ],
    "Teach": [
        ("lessons", "Lessons", "school"),
        ("race", "Race", "directions_run"),
        ("challenge", "Beat the algorithm", "emoji_events"),
        ("poster", "Poster", "co_present"),
    ],
}
_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 148 32" width="148" height="32">
<path d="M6 24Q16 -8 26 24" fill="none" stroke="#d55e00" stroke-width="3"/>
<circle cx="6" cy="24" r="5" fill="#1c978c"/><circle cx="26" cy="24" r="5" fill="#8d5bb5"/>
<text x="38" y="24" font-family="Helvetica, Arial, sans-serif" font-size="21" font-weight="700"
 fill="#d55e00" textLength="106">Covercore</text></svg>"""


@in_turn()
def run(folder: Path) -> None:
    """Show the page that the address asks for. `folder` holds the pages."""
    st.set_page_config(page_icon="🧭", layout="wide")
    st.logo(_LOGO, size="large")
    pages = {
        section: [_page(folder, *entry) for entry in entries]
        for section, entries in MENU.items()
        if entries
    }
    page = st.navigation(pages, position="top")
    use_styles("app")
    bare_address = not ("session" in st.session_state or page.url_path or st.query_params)
    visitor = session()
    if bare_address and os.environ.get("COVERCORE_POSTER"):
        visitor.destination = "poster"
    follow_history(visitor)
    hear_events()
    try:
        with working("study", visitor.cancel):
            visitor.settle()
        named = {
            entry[0]: one
            for section, listed in pages.items()
            for entry, one in zip(MENU[section], listed, strict=True)
        }
        linked = write_address(visitor.study)
        destination, visitor.destination = named.get(visitor.destination, page), ""
        if destination is not page and not visitor.message:
            st.switch_page(destination, query_params=st.query_params.to_dict())
        share_menu(visitor, next(name for name in named if named[name] is page), linked)
        with st.container(key="message"):
            if visitor.message:
                say(visitor.message, "problem")
        page.run()
    except InputError as error:
        say(str(error), "problem")


def _page(folder: Path, name: str, title: str, icon: str) -> st.Page:
    return st.Page(folder / f"{name}.py", title=title, icon=f":material/{icon}:")
