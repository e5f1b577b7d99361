"""What the Build page's three ways in share: the figures of a world, and the way on to Explore."""

from streamlit.delta_generator import DeltaGenerator

from covercore.graph.graph import state_graph
from covercore.options.placement import Placement
from covercore.study.command import Command
from covercore.ui.build.figures import named_map
from covercore.ui.common.headline import Headline, headlines_html, lambda2_headline
from covercore.ui.shell.component import chart, show
from covercore.ui.shell.controls import button
from covercore.ui.shell.progress import page_jobs
from covercore.ui.shell.session import workspace
from covercore.worlds.world import World

_PREVIEWED_UNASKED = 20_000  # states


def explore_button(command: Command, disabled: bool = False) -> None:
    show(
        "onward",
        button("Explore this world", command, "primary wide", icon="onward", disabled=disabled),
    )


def measured(world: World | None, lambda2: float | None = None) -> str:
    """The headline figures as HTML, with a dash for what is unknown."""
    size = Headline("States", "–")
    if world:
        size = Headline("States", f"{world.states:,}", change=f"{state_graph(world).edges:,} edges")
    return headlines_html([lambda2_headline(lambda2, workspace().study.laplacian), size])


def preview(world: World, numbers: DeltaGenerator, height: str = "var(--cc-stage)") -> None:
    """The world in its Fiedler colours. A large one waits for a button."""
    placed = Placement(world, workspace().study.laplacian)
    slow = f"preview of {world.key[:12]}" if world.states > _PREVIEWED_UNASKED else ""
    if slow:
        numbers.html(measured(world))
    with page_jobs("build", "Work out λ₂ and draw it", "This world is large.") as jobs:
        figure = jobs.run(named_map, placed, slow=slow)
    if figure:
        chart(figure, "preview", "Preview", height=height)
    numbers.html(measured(world, placed.lambda2 if figure else None))
