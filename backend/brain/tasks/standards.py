"""The questions about how a project wants its work done, and their answers."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel

from brain.errors import InvalidInputError
from brain.learn.consent import chosen_llm, load_prompt
from brain.llm import LlmError
from brain.llm.prompts import json_lines
from brain.state.log import log_failure
from brain.text import one_line
from brain.workspace import Workspace

_MAX_ANSWER_CHARACTERS = 500


class Question(NamedTuple):
    """An `is_open` question takes any text; its options are examples."""

    key: str
    question: str
    options: tuple[str, ...]
    default: str
    is_open: bool = False


QUESTIONS = (
    Question("phase", "Which phase is the project in?", ("startup", "growth", "stable"), "startup"),
    Question(
        "qualityPolicy",
        "When speed and quality conflict, which wins?",
        ("speed_first", "balanced", "quality_first"),
        "balanced",
    ),
    Question(
        "testExpectation",
        "How much testing does a change need?",
        ("minimal", "standard", "thorough"),
        "standard",
    ),
    Question(
        "codeQuality",
        "How strictly is code reviewed?",
        ("pragmatic", "balanced", "strict"),
        "balanced",
    ),
    Question(
        "debtTolerance",
        "How much technical debt may a change leave?",
        ("accept", "moderate", "zero_tolerance"),
        "moderate",
    ),
    Question(
        "aiAutonomy",
        "How much may an agent decide alone?",
        ("narrow", "moderate", "wide"),
        "moderate",
    ),
    Question(
        "escalationTriggers",
        "Which matters must a person decide? (separated by commas)",
        ("cost_impact", "user_facing", "architecture", "security"),
        "cost_impact, user_facing, architecture",
        is_open=True,
    ),
    Question(
        "targetAudience",
        "Who is the product for?",
        ("b2c_consumer", "b2b_business", "developers", "internal"),
        "b2c_consumer",
        is_open=True,
    ),
    Question(
        "successMetric",
        "What shows that it succeeds?",
        ("user_engagement", "revenue", "reliability", "delivery_speed"),
        "user_engagement",
        is_open=True,
    ),
)
DEFAULTS = {question.key: question.default for question in QUESTIONS}


class _Worded(BaseModel):
    key: str
    question: str
    options: list[str] = []


class _Questionnaire(BaseModel):
    questions: list[_Worded]


def questions_for(workspace: Workspace, name: str, about: str) -> list[Question]:
    """Worded for this project by its LLM, if it has one that answers."""
    try:
        if not (llm := chosen_llm(workspace)):
            return list(QUESTIONS)
        prompt = load_prompt(
            "project-questions",
            project=json_lines([{"name": name[:200], "about": about[:4000]}]),
            questions=json_lines(question._asdict() for question in QUESTIONS),
        )
        worded = {item.key: item for item in llm.ask(prompt, _Questionnaire).questions}
    except LlmError as error:
        log_failure("wording a project's questions", error)
        return list(QUESTIONS)
    return [_reworded(question, worded.get(question.key)) for question in QUESTIONS]


def checked_answers(answers: Mapping[str, str]) -> dict[str, str]:
    """The answers that are not blank. Raises InvalidInputError for one that cannot be right."""
    questions = {question.key: question for question in QUESTIONS}
    given = {key: one_line(answer) for key, answer in answers.items() if answer.strip()}
    for key, answer in given.items():
        if key not in questions:
            raise InvalidInputError(f"{key[:40]!r} is none of {', '.join(questions)}")
        if not (questions[key].is_open or answer in questions[key].options):
            raise InvalidInputError(f"{key} must be one of {', '.join(questions[key].options)}")
        if len(answer) > _MAX_ANSWER_CHARACTERS:
            raise InvalidInputError(f"{key} is over {_MAX_ANSWER_CHARACTERS} characters long")
    return given


def _reworded(question: Question, worded: _Worded | None) -> Question:
    if not (worded and worded.question.strip()):
        return question
    takes_options = question.is_open and len(worded.options) >= 2
    options = tuple(worded.options[:4]) if takes_options else question.options
    return question._replace(question=worded.question.strip(), options=options)
