"""What Explore shows of a step before any sampling: λ₂, the sentence, the map and the drawing."""

from dataclasses import replace

from covercore.base.cache import cached
from covercore.base.estimate import significant
from covercore.figures.maps import world_map
from covercore.figures.marks import Shading
from covercore.figures.spectral import eigenvector_shading, spectral_drawing
from covercore.graph.joining import lambda2_if_joined
from covercore.options.ceiling import lambda2_ceiling
from covercore.options.placement import Placement
from covercore.study.model import Study
from covercore.study.replay import goal_of, next_step, placement_of
from covercore.ui.common.headline import Headline, headlines_html, lambda2_headline
from covercore.ui.explore.story import explain, invite_second
from covercore.ui.shell.component import chart_payload, payload
from covercore.ui.shell.widgets import text_html

PANEL_HEIGHT = "var(--cc-panel)"


@cached
def first_frame(study: Study, first: int | None) -> dict[str, str]:
    """Each component's payload, by its key. `first` is a state that waits for its partner."""
    placed, goal = placement_of(study), goal_of(study)
    if first is None:
        shading, story = eigenvector_shading(placed, study.explore.eigenvector), explain(placed)
        preview, selected = next_step(study, placed), []
    else:
        joined = lambda2_if_joined(placed.graph, first, study.laplacian)
        label = "λ₂ if joined" if joined.exact else "λ₂ if joined, about"
        shading = Shading(joined.lambda2, label, signed=False)
        story = invite_second(placed.world.names[first], joined)
        preview, selected = None, [first]
    marked = () if isinstance(goal, str) else goal
    world = world_map(placed, shading, goal=marked, preview=preview, selected=selected)
    drawing = spectral_drawing(placed, shading, selected=selected)
    return {
        "lambda2": payload("markup", headlines_html([_lambda2(placed)])),
        "sentence": payload("markup", text_html(story, "story")),
        "map": chart_payload(world, "Map", PANEL_HEIGHT, True, "explore"),
        "drawing": chart_payload(drawing, "Spectral drawing", PANEL_HEIGHT, True, "explore"),
    }


def _lambda2(placed: Placement) -> Headline:
    baseline = placed.after(0).lambda2 if placed.options else None
    card = lambda2_headline(placed.lambda2, placed.laplacian, baseline)
    if placed.method == "refined" and (ceiling := lambda2_ceiling(placed)):
        return replace(card, interval=f"ceiling {significant(ceiling)}")
    return card
