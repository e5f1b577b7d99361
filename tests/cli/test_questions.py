"""An unclear file ends with status 2, and flags that can be pasted as they are."""

import json
import shlex

import pytest

from covercore.cli.main import main

YEARS = "1,2,2001,2002\n2,3,2002,2003\n3,1,2001,2003\n3,4,2003,2004\n3,4,2001,2002"


@pytest.mark.parametrize(
    "text",
    [
        "Tom's  $pal 1,Tom's  $pal 2,start,end\n" + YEARS,
        "Tom's $pal 1,Tom's $pal 2,start,end\n" + YEARS,
        "900 1 2\n900 2 3\n920 3 1\n920 3 4",
        "a b c\nb c\nc d\nd",
        "from,to,count\na,b,1\nb,c,2\nc,a,1\nc,d,1\nd,e,0",
    ],
)
def test_the_first_flags_offered_give_the_graph(text, tmp_path, capsys):
    (path := tmp_path / "links.txt").write_text(text)
    command = ["analyze", str(path), "--method", "none", "--walks", "0", "--json"]
    assert main(command) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    flags = shlex.split(err[err.index("--set") :].split(" or ")[0])
    assert main(command + flags) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["states"], result["edges"]) == (4, 4)
