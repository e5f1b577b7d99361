"""Controls for a study's settings. The label and the limits come from the field itself."""

from collections.abc import Iterable, Mapping
from typing import Any

from covercore.experiments.comparison import label_of
from covercore.study.commands import ListMember, SetField
from covercore.study.model import Study
from covercore.ui.shell import controls
from covercore.ui.shell.controls import Look


def number(
    study: Study, path: str, step: float = 1, *, shown: float | None = None, **settings: Any
) -> str:
    """`shown` overrides the study's value. Emptying the box clears an optional setting."""
    info, value = study.field(path)
    limits: dict[str, Any] = {}
    for rule in info.metadata:
        for name, side, inwards in (
            ("ge", "low", 0),
            ("gt", "low", 1),
            ("le", "high", 0),
            ("lt", "high", -1),
        ):
            if hasattr(rule, name):
                limits[side] = round(getattr(rule, name) + inwards * step, 9)
    value = value if shown is None else shown
    label = settings.pop("label", info.title)
    return controls.number(label, SetField(path=path), value, step=step, **limits | settings)


def select(study: Study, path: str, options: Mapping[Any, str], look: str = "") -> str:
    info, value = study.field(path)
    return controls.select(str(info.title), SetField(path=path), options, value, look=look)


def choice(study: Study, path: str, options: Mapping[Any, str], look: Look = "segments") -> str:
    info, value = study.field(path)
    return controls.choice(str(info.title), SetField(path=path), options, value, look)


def toggle(study: Study, path: str, hint: str = "") -> str:
    info, value = study.field(path)
    return controls.toggle(str(info.title), SetField(path=path), value, hint=hint)


def budget(study: Study, path: str) -> str:
    """A number of options, for a row of controls."""
    return number(study, path, 2, look="beside")


def methods(study: Study, path: str, known: Iterable[str]) -> str:
    """A chip for each chosen method, which takes it out, and a list of the others."""
    chosen = study.value(path)
    chips = (
        controls.button(
            label_of(name).removesuffix(" options"),
            ListMember(path=path, listed=False, value=name),
            "chip",
            icon="close",
            hint=f"Remove {label_of(name)}",
        )
        for name in chosen
    )
    others = {name: label_of(name) for name in known if name not in chosen}
    add = ListMember(path=path, listed=True)
    more = controls.select("Add a method", add, others, prompt="Add…", look="unlabelled")
    return controls.row(*chips, more if others else "", look="cc-chips")
