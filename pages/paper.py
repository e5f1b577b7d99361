"""Paper: each of its tables, figures and theorems, with our measurement and a verdict."""

import html
from collections.abc import Hashable
from functools import partial

import streamlit as st

from covercore.base.errors import InputError
from covercore.base.table import Table
from covercore.experiments.paper import claim_html as parts
from covercore.experiments.paper.claim import Claim
from covercore.experiments.paper.figures import paper_figure
from covercore.experiments.paper.registry import (
    EXPERIMENTS,
    Experiment,
    experiment_named,
    reproduce,
)
from covercore.study.views import OVERVIEW
from covercore.ui.shell.component import chart
from covercore.ui.shell.session import session
from covercore.ui.shell.widgets import bound, offer_csv, say
from covercore.ui.shell.working import asked_for, working

visitor = session()
seed = visitor.study.seed
everything = ("paper", OVERVIEW, seed)


def tabs(name: str, choices: dict[str, str], current: str) -> None:
    """`choices` holds the claim that each label opens."""
    for label, target in choices.items():
        st.button(
            label,
            f"{name}-{target}",
            type="primary" if label == current else "secondary",
            on_click=visitor.set,
            args=("paper.claim", target),
        )


def menu(shown: Experiment | None) -> None:
    sections: dict[str, str] = {}
    for one in EXPERIMENTS.values():
        sections.setdefault(one.section, one.id)
    sections["All verdicts"] = OVERVIEW
    with st.container(horizontal=True, gap="xsmall"):
        tabs("section", sections, shown.section if shown else "All verdicts")
        st.space("stretch")
        with st.popover("Rules and seed", icon=":material/rule:"):
            st.html(parts.notes(parts.RULES))
            bound(st.number_input, "Seed", "seed", min_value=0, max_value=2**32 - 1)
    with st.container(horizontal=True, gap="xsmall"):
        if shown and shown.panel:
            siblings = (one for one in EXPERIMENTS.values() if one.section == shown.section)
            tabs("panel", {one.panel: one.id for one in siblings}, shown.panel)


def offer(work: Hashable, label: str, seconds: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        asked_for(work, label, type="primary", icon=":material/play_arrow:")
        say(f"This takes about {seconds} seconds the first time, and can be cancelled.")


def figures(claim: Claim) -> None:
    count = len(claim.figures)
    across, height = (3, "max(13rem, 27vh)") if count > 4 else (count, "max(17rem, 40vh)")
    for slot, shown in enumerate(claim.figures):
        if slot % across == 0:
            columns = st.columns(across)
        with columns[slot % across].container(gap="xxsmall"):
            st.html(f'<p class="cc-caption">{html.escape(shown.title)}</p>')
            chart(paper_figure(shown), f"{claim.id}-{slot}", shown.title, height=height)


def show_claim(one: Experiment) -> None:
    work = ("paper", one.id, seed)
    heading, body = st.empty(), st.empty()
    heading.html(parts.heading(one.title, one.paper))
    if one.slow and not {work, everything} & visitor.allowed:
        with body:
            offer(work, "Run this experiment", one.seconds)
        return
    cancel = partial(visitor.allowed.difference_update, {work, everything})
    with working("paper", cancel if one.slow else None):
        [claim] = reproduce([one.id], seed=seed)
    heading.html(parts.heading(one.title, one.paper, claim))
    with body.container():
        figures(claim)
        results = (parts.checks(claim), parts.summary(claim))
        for part in filter(None, results if claim.figures else results[::-1]):
            st.html(part)
        st.html(parts.notes(claim.notes))
        offer_csv(claim.data, claim.id)


def show_overview() -> None:
    st.header("All verdicts", anchor=False)
    seconds = round(sum(one.seconds for one in EXPERIMENTS.values()), -1)
    body = st.empty()
    if everything not in visitor.allowed:
        with body.container():
            offer(everything, f"Run all {len(EXPERIMENTS)} experiments", seconds)
            st.html(parts.notes(parts.RULES))
        return
    with working("paper", partial(visitor.allowed.discard, everything)):
        claims = reproduce(seed=seed)
    with body.container():
        st.html(parts.tally(claims))
        half = (len(claims) + 1) // 2
        for column, listed in zip(st.columns(2), (claims[:half], claims[half:]), strict=True):
            with column.container(gap="xxsmall"):
                for claim in listed:
                    verdict_row(claim)
        rows = tuple((claim.title, claim.verdict, claim.paper, claim.measured) for claim in claims)
        offer_csv(Table(("Claim", "Verdict", "The paper says", "We measured"), rows), "verdicts")


def verdict_row(claim: Claim) -> None:
    row = st.container(key=f"verdict-{claim.id}", horizontal=True, vertical_alignment="center")
    row.html(parts.badge(claim.verdict), width="content")
    row.button(claim.title, type="tertiary", on_click=visitor.set, args=("paper.claim", claim.id))


st.html(f"<style>{parts.STYLES}</style>")
name = visitor.study.paper.claim
with st.container(key="bad-link"):
    try:
        experiment = None if name == OVERVIEW else experiment_named(name)
    except InputError as error:
        say(str(error), "problem")
        experiment = EXPERIMENTS["table1"]
menu(experiment)
if experiment:
    show_claim(experiment)
else:
    show_overview()
