"""Two rules of the app's layout that import-linter cannot express."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "covercore"
INTERNALS = (
    r"data-testid|data-stale|\.st[A-Z]|_fullLayout|__data__|scatterlayer|nsewdrag|katex"
    r"|streamlit\.(runtime|web|proto|config)|from streamlit import|package_data"
)
DRAWING = r"import streamlit|from streamlit|shell\.(component|session|progress) import"


def files_with(pattern):
    sources = (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".js", ".css"))
    return {path for path in sources if re.search(pattern, path.read_text(encoding="utf-8"))}


def test_internals_of_streamlit_and_plotly_are_used_in_one_place():
    assert files_with(INTERNALS) == set(PACKAGE.glob("ui/shell/internals.*"))


def test_only_a_features_views_draw_with_streamlit():
    features = {path for path in files_with(DRAWING) if path.parent.name not in ("shell", "ui")}
    assert features == set(PACKAGE.glob("ui/*/*view.py"))
