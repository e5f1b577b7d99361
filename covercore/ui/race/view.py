"""The Race page."""

from covercore.base.text import counted
from covercore.figures.marks import links_of
from covercore.options.placement import Placement
from covercore.study.replay import placement_of
from covercore.ui.common.pickers import world_picker
from covercore.ui.race.commands import AnotherRace
from covercore.ui.race.figures import cover_distributions, coverage_curves, lane_pictures
from covercore.ui.race.model import EVERY_STEP_UP_TO, on_average, outcome, race, with_options
from covercore.ui.shell.component import mount, say, show_row, use_styles
from covercore.ui.shell.controls import button
from covercore.ui.shell.progress import page_jobs
from covercore.ui.shell.session import workspace

_USUAL_SECONDS = 18


def show_page() -> None:
    study = workspace().study
    own = placement_of(study)
    use_styles("common/board", "race/race")
    show_row(
        "race-setup", world_picker(workspace()), button("New race", AnotherRace(), icon="again")
    )
    with page_jobs("race") as jobs:
        placed = jobs.run(with_options, own)
        lanes = jobs.run(race, placed, study.race, study.seed) if placed else None
    if not (placed and lanes):
        return

    data = {
        "lanes": lane_pictures(lanes),
        "curves": coverage_curves(lanes),
        "distributions": cover_distributions(lanes),
        "opening": f"Two walkers move at random. Who sees every state first? {_whose(own, placed)}",
        "ending": f"{outcome(lanes)} {on_average(lanes)}",
        "pace": lanes[0].cover_time.value / _USUAL_SECONDS,
        "next": AnotherRace().as_json(),
        "previous": AnotherRace(by=-1).as_json(),
    }
    mount("race/race", data, "race")
    notes = [
        "Every walk begins at the world’s start, and a jump along an option counts as one step."
    ]
    if max(lane.walk.length for lane in lanes) > EVERY_STEP_UP_TO:
        notes.append(
            f"After step {EVERY_STEP_UP_TO:,} the replay skips ahead; the counts stay exact."
        )
    say(" ".join([*notes, *placed.world.notes]))


def _whose(own: Placement, placed: Placement) -> str:
    if not placed.options:
        return "No option fits in this world, so only luck sets them apart."
    if not own.options:
        return f"Your study has no options yet, so one gets {len(placed.options)} covering options."
    words = f"One may also take your study’s {counted(len(own.options), 'option')}."
    if any(link.one_way for link in links_of(own)):
        words += " Each counts as an edge, so it also goes against the arrows."
    return words
