"""A learned sentence reads well a month later, and still means what the user meant."""

import pytest

from brain.learn.comparison import judge
from brain.learn.language.extract import lesson_at, lessons_in
from brain.learn.language.headline import MAX_HEADLINE, headline
from brain.learn.language.sentences import sentences
from brain.memory.model import Memory

CALMED = {
    "no, dont use npm pls": "Don't use npm",
    "NO!! STOP USING THE FUCKING MOCK DB!!!": "Stop using the mock DB",
    "NEVER EVER use NPM, ffs": "Never use NPM",
    "I told you to use pnpm": "Use pnpm",
    "how many times do i have to tell you not to touch dist/?": "Don't touch dist/",
    "never push to main, I told you already": "Never push to main",
    "for fuck's sake, stop fucking with the lock file": "Stop messing with the lock file",
    "don’t write shitty comments, you idiot": "Don't write bad comments",
    "ok so npm is banned here": "npm is banned here",
    "make sure CI is green": "Make sure CI is green",
    "いや、npmは使わないでって前も言ったよね！！": "npmは使わないで",
    "前も言ったよね、勝手にコミットしないで": "勝手にコミットしないで",
    "ふざけんな、テストを消すな！": "テストを消すな",
}
UNCHANGED = [
    "No emojis in commits",
    "No use of globals",
    "Never run `rm -rf / # FUCK NO dont`",
    'Never say "no, dont please"',
    "Avoid dependency hell in the Scunthorpe brainfuck parser",
    "Keep the CRAP score low",
    "Columns are NOT NULL, and migrations never DROP TABLE",
    "Don't use i as a name, or npm i",
    "Never use !!",
    "Always call save!",
    "src/dont/damn.py is generated",
    ".env is never committed",
    "userId is a string",
    "!importantは使用禁止",
    "いい加減なテストは書かないで",
    "バカンス中はデプロイしない",
    "私が「出して」と言ったらpushして",
]


@pytest.mark.parametrize(("said", "expected"), CALMED.items())
def test_a_headline_is_calm(said, expected):
    assert headline(said) == expected
    assert headline(expected) == expected


@pytest.mark.parametrize("said", UNCHANGED)
def test_code_names_and_meaning_are_left_alone(said):
    assert headline(said) == said


def test_a_long_rule_has_a_short_headline_and_loses_nothing():
    message = "keep " + "small modules, " * 30 + "except `the parser`"
    lesson = lesson_at([message], 0, message)
    assert len(lesson.description) <= MAX_HEADLINE
    assert "except `the parser`" in lesson.content


def test_the_users_words_stay_as_the_quote():
    (lesson,) = lessons_in("no, NEVER use fucking npm!!")
    assert (lesson.description, lesson.content) == ("Never use npm", "❌ npm")
    assert lesson.quote == "no, NEVER use fucking npm!!"


@pytest.mark.parametrize(
    ("message", "index", "expected"),
    [
        ("why are you using npm?", 0, ("Don't use npm", "dont", "npm", "")),
        (
            "why the hell did you run yarn? this is a pnpm repo",
            0,
            ("Don't run yarn. This is a pnpm repo", "dont", "yarn", "pnpm"),
        ),
        ("why aren't you using uv?", 0, ("Use uv", "dont", "", "uv")),
        ("なんでnpm使ってるの？", 0, ("npmは使わないで", "dont", "npm", "")),
        ("なんでテスト書かないの？", 0, ("テスト書いて", "dont", "", "")),
        ("add this to AGENTS.md: no default exports", 0, ("No default exports", "dont", "", "")),
        ("prices are in cents. remember that", 1, ("Prices are in cents.", "knowledge", "", "")),
        ("add this to CLAUDE.md:\nthe port is 4100", 0, ("The port is 4100", "config", "", "")),
        ("日付はUTCで保存して。覚えておいて", 1, ("日付はUTCで保存して。", "dont", "", "")),
        ("RSpecではlet!を使わない", 0, ("RSpecではlet!を使わない", "dont", "", "")),
        ("I hate mocks. They hide bugs", 0, ("I hate mocks. They hide bugs", "dont", "", "")),
    ],
)
def test_a_sentence_that_lasts_is_taken_apart(message, index, expected):
    lesson = lesson_at(sentences(message), index, message)
    assert (lesson.description, lesson.kind, lesson.avoid, lesson.prefer) == expected


@pytest.mark.parametrize(
    "message",
    [
        "never do that again",
        "why did you do that?",
        "dont touch that file, its generated",
        "add this to AGENTS.md",
        "二度とそれやらないで",
        "前も言ったよね",
        "is the build green?",
    ],
)
def test_what_cannot_stand_by_itself_is_no_lesson(message):
    assert lesson_at(sentences(message), 0, message) is None


def test_a_rule_is_known_again_under_its_headline():
    (saved,) = lessons_in("I told you I don't want to use yarn")
    memory = Memory("no-yarn", saved.description, saved.content, saved.kind)
    assert judge(lessons_in("never use yarn")[0], [memory]) == ("same", memory)
