"""The frame that every slide shares, as HTML: the tabs, the words and the way onwards."""

import re
from html import escape

from covercore.study.views import LessonsView
from covercore.ui.lessons.commands import GoToSlide, GuessAnswer, NextSlide, PreviousSlide
from covercore.ui.lessons.course import LESSONS, slide_at
from covercore.ui.lessons.outline import PLACES, Place, is_asking, missing_slide, place_of
from covercore.ui.lessons.parts import Question, Scene
from covercore.ui.shell.controls import button, row
from covercore.ui.shell.payloads import text_html


def tabs(place: Place) -> str:
    buttons = (
        button(
            f"{number} {lesson.tab}",
            GoToSlide(slide=Place(number, 1).name),
            "primary" if number == place.lesson else "quiet",
        )
        for number, lesson in enumerate(LESSONS, 1)
    )
    return row(*buttons, look="cc-lesson-tabs")


def words(view: LessonsView, scene: Scene) -> str:
    """A question follows the text that sets it, and comes before the text that answers it."""
    place, problem = place_of(view), missing_slide(view)
    slide, lesson = slide_at(place), LESSONS[place.lesson - 1]
    caption = text_html(f"Lesson {place.lesson} · {lesson.title}")
    heading = text_html(problem, "problem") if problem else caption
    parts = [_paragraphs(scene.text)]
    if slide.question:
        parts.insert(1 if is_asking(view) else 0, _question(view, slide.question()))
    return f'<div class="cc-prose">{heading}<h2>{escape(slide.title)}</h2>{"".join(parts)}</div>'


def navigation(view: LessonsView) -> str:
    # No button is ever disabled: a click may come before the page has caught up with the last.
    place = place_of(view)
    steps = [other for other in PLACES if other.lesson == place.lesson]
    dots = (
        button(str(other.step), GoToSlide(slide=other.name), "" if other == place else "quiet")
        for other in steps
    )
    label, look = "Next", "primary"
    if is_asking(view):
        label = "Reveal"
    elif place == PLACES[-1]:
        label, look = "The end", ""
    elif place == steps[-1]:
        label = "Next lesson"
    return row(
        button("Back", PreviousSlide()),
        row(*dots, look="dots"),
        button(label, NextSlide(), f"next {look}"),
        look="cc-slide-navigation",
    )


def _paragraphs(text: str) -> str:
    marked = re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", escape(text))
    marked = re.sub(r"\*([^*]+)\*", r"<em>\1</em>", marked)
    return "".join(f"<p>{part}</p>" for part in re.split(r"\n\s*\n", marked.strip()))


def _question(view: LessonsView, question: Question) -> str:
    slide, answers = place_of(view).name, []
    for number, answer in enumerate(question.answers):
        if is_asking(view):
            answers.append(button(answer, GuessAnswer(slide=slide, answer=number)))
        elif number == question.right:
            answers.append(f'<span class="cc-answer right" role="status">✓ {escape(answer)}</span>')
        elif number == view.guesses[slide]:
            answers.append(f'<span class="cc-answer wrong">✗ {escape(answer)}</span>')
    prompt = f"<p><strong>{escape(question.prompt)}</strong></p>"
    return f'<div class="cc-question">{prompt}{row(*answers)}</div>'
