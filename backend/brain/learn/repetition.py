"""Whether the user is saying again, perhaps in other words, what they said before."""

from brain.learn.comparison import is_same_lesson
from brain.learn.lesson import Lesson


def says_the_same(first: Lesson, second: Lesson) -> bool:
    return is_same_lesson(first, second)
