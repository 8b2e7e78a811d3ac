"""What one message teaches with no LLM, and how sure that is."""

from brain.learn.corrections import correction_in
from brain.learn.language.extract import lessons_in
from brain.learn.lesson import Lesson
from brain.learn.passage import Exchange
from brain.workspace import Workspace


def lessons_stated(exchange: Exchange, workspace: Workspace | None = None) -> list[Lesson]:
    lessons = lessons_in(exchange.message, exchange.last_command)
    if correction := correction_in(exchange, workspace):
        quote = correction.lesson.quote
        others = [o for o in lessons if o.quote not in quote and quote not in o.quote]
        is_sure = correction.lasts or len(others) < len(lessons)
        return [correction.lesson._replace(certainty="sure" if is_sure else "likely"), *others]
    return lessons
