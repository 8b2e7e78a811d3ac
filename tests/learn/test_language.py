import subprocess
import sys

import pytest

from brain.learn.language.extract import lessons_in
from brain.learn.language.mood import frustration_in, is_positive
from brain.learn.language.nudge import deserves_nudge
from brain.learn.language.own_words import own_words

RULE = "Never push to main."


@pytest.mark.parametrize(
    "message",
    [
        f"look\n```\n{RULE}\n```",
        f"look ```\n{RULE}",
        f"````md\n```\n{RULE}\n```\n````",
        f"> {RULE}\nis that so",
        f"<system-reminder>\n{RULE}\n</system-reminder>hello",
        f"<ide_selection>{RULE}",
        f"<project-notes>\n- {RULE}\n</project-notes>",
        f"<command-name>/ship</command-name>\n{RULE}",
        f"Base directory for this skill: /skills/ship\n\n{RULE}",
        f"Implement the following plan:\n\n{RULE}",
        f"read\n\n# Contributing\n\n{RULE}",
        f"the README says:\n\n{RULE}",
        f"以下を要約して。\n\n{RULE}",
        f"it broke\nTraceback (most recent call last):\n{RULE}",
        f"2031-01-02 10:00:00 WARN hook\n{RULE}",
        f"warning: {RULE}",
        "summarise\n\n" + "Some line.\n" * 60 + RULE,
    ],
)
def test_what_the_user_did_not_say_teaches_nothing(message):
    assert RULE not in own_words(message)
    assert lessons_in(message) == []
    assert not deserves_nudge(message)


@pytest.mark.parametrize(
    "message",
    [
        f"<ide_opened_file>a.py</ide_opened_file>{RULE}",
        f"<user_query>\n{RULE}\n</user_query>",
        f"```\ngit push\n```\r\n{RULE}",
        f"error: rejected\nhint: fetch first\n\n{RULE}",
        f"Remember these rules:\n- {RULE}",
    ],
)
def test_the_users_words_survive_beside_the_rest(message):
    assert [lesson.quote for lesson in lessons_in(message)] == [RULE]


@pytest.mark.parametrize("message", ["never use <br> for spacing", "never use `<b>x</b>` in docs"])
def test_a_tag_that_is_talked_about_is_text(message):
    assert own_words(message) == message


@pytest.mark.parametrize("unit", ["<a>", "<a ", "`", "never ", "a\n", "必ず", '"', "<b>x</b>"])
def test_a_megabyte_of_repetition_teaches_nothing(unit):
    assert lessons_in(unit * (1_000_000 // len(unit))) == []


@pytest.mark.parametrize(
    ("message", "mood"),
    [
        ("wtf, I told you to leave it alone", "anger"),
        ("いい加減にして", "anger"),
        ("I'm so tired of this", "sadness"),
        ("消えちゃって悲しい", "sadness"),
        ("that's not what I asked for", "disappointment"),
        ("まだ直ってない", "disappointment"),
        ("forget it, I'll do it myself", "giving up"),
        ("who told you to delete that", "anger"),
        ("なんで設定を消したの", "anger"),
        ("we are going in circles", "disappointment"),
        ("何も変わってないじゃん", "disappointment"),
        ("違うファイルも見て", ""),
        ("Please look into why the nightly build of the importer fails on the runner", ""),
        ("why the hell is it gone", "anger"),
        ("can you keep going", ""),
        ("why did you keep the old name", ""),
        ("ネットワークソケットを閉じて", ""),
        ("can you still reproduce it?", ""),
        ("もういい", "giving up"),
        ("don't forget it needs a test", ""),
        ("消してもいいし、残してもいい", ""),
        ("3回失敗したら諦めるようにして", ""),
        ("rename `wtf` to `unknown`", ""),
        ('the label reads "I give up"', ""),
    ],
)
def test_frustration(message, mood):
    assert frustration_in(message) == mood


@pytest.mark.parametrize("message", ["ok", "Great, thanks!", "OKです", "ありがとう", "👍"])
def test_praise_is_positive(message):
    assert is_positive(message)


@pytest.mark.parametrize("message", ["refresh the token", "not good", "できたら教えて", ""])
def test_look_alikes_are_not_positive(message):
    assert not is_positive(message)


def test_the_nudge_does_not_load_the_extractor():
    code = "import sys, brain.learn.language.nudge; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "brain.learn.language.nudge" in loaded
    assert not {"brain.learn.language.extract", "brain.memory.model"} & set(loaded)
