"""The frame that every lesson shares: the tabs, the words, the figure and the way onwards."""

import threading
from functools import cache
from inspect import cleandoc
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from covercore.base.errors import InputError
from covercore.figures.style import Figure
from covercore.study.saving import LINK_PARAMETER, to_token
from covercore.ui.common.headline import headlines_html
from covercore.ui.lessons.course import LESSONS, PLACES, Progress, rehearse
from covercore.ui.lessons.parts import Hand, Question, Scene
from covercore.ui.shell.component import chart, mount
from covercore.ui.shell.widgets import say


def resume() -> Progress:
    """The learner's place: from the link at first and on Back, and after that the link follows."""
    context = get_script_run_ctx()
    arrived = "lessons" not in st.session_state or (context and context.is_history_navigation)
    progress = st.session_state.setdefault("lessons", Progress())
    with st.container(key="bad-link"):
        if arrived:
            try:
                progress.follow(st.query_params.to_dict())
            except InputError as error:
                say(str(error), "problem")
    shown = {name: st.query_params.get(name) for name in progress.link}
    # Writing adds to the browser's history, so doing it on arrival would trap the Back button.
    if not arrived and shown != progress.link:
        st.query_params.update(progress.link)
    return progress


def tabs(progress: Progress) -> None:
    with st.container(key="lesson-tabs", horizontal=True, gap="xxsmall"):
        for number, lesson in enumerate(LESSONS, 1):
            st.button(
                f"**{number}**&ensp;{lesson.tab}",
                f"lesson-{number}",
                type="primary" if lesson is progress.lesson else "tertiary",
                on_click=progress.go,
                args=((number, 1),),
            )


def words(progress: Progress, scene: Scene) -> None:
    with st.container(key="prose", gap="xsmall"):
        st.caption(f"Lesson {progress.place[0]} · {progress.lesson.title}")
        st.header(progress.step.title, anchor=False)
        if progress.step.question and not progress.asking:
            _question(progress, progress.step.question())
        st.markdown(cleandoc(scene.text))
        if progress.step.question and progress.asking:
            _question(progress, progress.step.question())


def figures(scene: Scene, hand: Hand) -> None:
    with st.container(key="numbers"):
        if scene.numbers:
            st.html(headlines_html(list(scene.numbers)))
    columns = st.container(key="figures").columns(len(scene.figures))
    for slot, (label, figure) in enumerate(scene.figures.items()):
        # Keyed by step, so that a late click cannot land on the next step's figure.
        key = f"figure-{hand.name}-{hand.revealed}-{slot}"
        with columns[slot]:
            if isinstance(figure, Figure):
                on_pick = hand.on_pick if "meta" in figure.layout else None
                chart(figure, key, label, height="var(--cc-stage)", on_pick=on_pick, group="lesson")
            elif isinstance(figure, str):
                mount("sketch", {"html": figure, "inert": not hand.on_pick}, key, hand.on_pick)
            else:
                mount("wireframe", {"shape": figure, "label": label}, key)
    with st.container(key="controls", horizontal=True, vertical_alignment="bottom"):
        for control in hand.controls:
            control()


def footer(progress: Progress, scene: Scene) -> None:
    number, step = progress.place
    with st.container(key="footer", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Back", "back", on_click=progress.back)
        with st.container(key="dots", horizontal=True, gap=None, width="content"):
            for other in range(1, len(progress.lesson.steps) + 1):
                kind = "secondary" if other == step else "tertiary"
                place = ((number, other),)
                st.button(str(other), f"step-{other}", type=kind, on_click=progress.go, args=place)  # type: ignore[arg-type]
        onwards = "Next lesson" if step == len(progress.lesson.steps) else "Next"
        st.button(
            "Reveal" if progress.asking else onwards,
            "next",
            type="primary",
            on_click=progress.forward,
            disabled=progress.place == PLACES[-1] and not progress.asking,
        )
        st.space("stretch")
        if scene.example:
            address = f"./?{LINK_PARAMETER}={to_token(scene.example)}"
            st.link_button("Open in Explore", address, icon=":material/open_in_new:")
        if scene.formula:
            with st.popover("Formula", key="formula"), st.container(key="maths"):
                # Display maths needs its dollar signs on lines of their own.
                st.markdown(cleandoc(scene.formula).replace("$$", "\n$$\n"))
        with st.popover("Link", key="link"):
            st.code(f"{st.context.url}?{urlencode(progress.link)}", None)


def listen(progress: Progress) -> None:
    ways = {"forward": progress.forward, "back": progress.back}
    mount("keys", None, "keys", lambda way: ways[way]())
    mount("to_top", [progress.place, progress.asking], "to-top")


@cache
def rehearse_once() -> None:
    threading.Thread(target=rehearse, name="rehearse", daemon=True).start()


def _question(progress: Progress, question: Question) -> None:
    place = progress.place
    guess = progress.guesses.get(place)
    with st.container(key="question", gap="xsmall"):
        st.markdown(f"**{question.prompt}**")
        with st.container(horizontal=True, gap="xsmall"):
            for number, answer in enumerate(question.answers):
                if progress.asking:
                    record = progress.guesses.__setitem__
                    st.button(answer, f"answer-{number}", on_click=record, args=(place, number))
                elif number == question.right:
                    st.html(
                        f'<p class="cc-answer right" role="status">✓ {answer}</p>', width="content"
                    )
                elif number == guess:
                    st.html(f'<p class="cc-answer wrong">✗ {answer}</p>', width="content")
