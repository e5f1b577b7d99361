"""Known formats that are not read. They are named, since their lines could pass for edges."""

import re

from covercore.base.errors import InputError

_BINARY = {
    "an old or locked Office file": rb"\xd0\xcf\x11\xe0",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "Parquet": rb"PAR1\x15",
    "Arrow or Feather": rb"ARROW1\0",
    "HDF5": rb"\x89HDF",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "R data": rb"RD[XA]\d\n|X\n\0\0\0",
    "an SQLite database": rb"SQLite format 3\0",
    "graph-tool's binary format": rb"\xe2\x9b\xbe gt",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "PDF": rb"%PDF-",
    "a bzip2, xz, zstd, 7z or RAR archive": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc|Rar!\x1a",
    "a tar archive": rb"(?s:.{257})ustar[ \0]",
}
_TEXT = {
    "DIMACS": r"^p +[a-z]+ +\d+ +\d+",
    "UCINET DL": r"\A\s*(?i:dl[\s,]+n[a-z]? *=)",
    "GDF": r"\A\s*nodedef>",
    "LEDA": r"^LEDA\.GRAPH",
    "Tulip TLP": r'\A\s*\(tlp\s+"',
    "Netdraw VNA": r"(?i:^\*(node|tie) data)",
    "Network Workbench NWB": r"^\*(Und|D)irectedEdges|^id\*int",
    "Mermaid": r"^\s*((graph|flowchart) +(T[BD]|BT|LR|RL)\b|stateDiagram)",
    "PlantUML": r"^@startuml",
    "TSPLIB": r"^(EDGE_WEIGHT_TYPE|NODE_COORD_SECTION|EDGE_DATA_FORMAT)\b",
    "SteinLib STP": r"\A33D32945 ",
    "RDF Turtle": r"^@prefix ",
    "graph6 or sparse6": r"\A>>(di)?(graph|sparse)6<<",
    "a PLY or OFF mesh": r"\A(ply\nformat |OFF\n\d)",
    "Trivial Graph Format": r"\A(\d+( [^\d\s].*)?\n)++#[ \t]*\n\d+ \d",
    "networkx's multiline adjacency list": r"\A(#.*\n)*+\S+ \d+\n\S+ \{",
    "a Git LFS pointer": r"\Aversion https://git-lfs",
}
_SUFFIXES = {
    "graph6 or sparse6": ("g6", "s6", "d6"),
    "Trivial Graph Format": ("tgf",),
    "YAML": ("yaml", "yml"),
    "Harwell-Boeing": ("hb", "rb", "rua", "rsa", "psa"),
    "a Newick tree": ("nwk", "newick"),
    "a Wavefront mesh": ("obj",),
    "LGL": ("lgl",),
}


def refuse_binary(data: bytes) -> None:
    for format, pattern in _BINARY.items():
        if re.match(pattern, data):
            raise _refusal(format)


def refuse_text(text: str, suffix: str) -> None:
    for format, pattern in _TEXT.items():
        if re.search(pattern, text[:5_000], re.MULTILINE):
            raise _refusal(format)
    for format, suffixes in _SUFFIXES.items():
        if suffix in suffixes:
            raise _refusal(format)


def _refusal(format: str) -> InputError:
    return InputError(f"This is {format}, which cannot be read; use CSV, .xlsx or GraphML.")
