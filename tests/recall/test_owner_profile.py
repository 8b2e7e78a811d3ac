import subprocess
import sys
from pathlib import Path

import pytest

from brain.recall import owner_profile
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import create_profile
from support.commands import git, stub_program, subjects

ENGLISH, JAPANESE = (
    Path(owner_profile.__file__).with_name(f"owner-profile.{language}.md").read_text("utf-8")
    for language in ("en", "ja")
)


@pytest.fixture
def answers(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "owner-profile.md").write_bytes(text.encode(encoding))
        return changed_answers(tmp_path)

    return read


def profile_of(brain):
    return brain.store.root / "owner-profile.md"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, ENGLISH),
        ({"LANG": "ja_JP.UTF-8"}, JAPANESE),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "en_GB.UTF-8"}, ENGLISH),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "ja:en"}, JAPANESE),
        ({"LANG": "fr_FR.UTF-8"}, ENGLISH),
    ],
    ids=["neutral", "japanese", "overridden", "preferred", "untranslated"],
)
def test_the_profile_is_committed_in_the_users_language(brain, monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert create_profile(brain)
    assert profile_of(brain).read_text("utf-8") == expected
    assert subjects(brain.store.root)[0] == "init: owner profile"
    assert git(brain.store.root, "status", "--porcelain") == ""


def test_macos_is_asked_when_no_variable_names_a_language(tmp_path, monkeypatch):
    stub_program(tmp_path / "bin", "defaults", "echo ja_JP", monkeypatch)
    monkeypatch.delenv("LANG")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert owner_profile._user_locale().strip() == "ja_JP"


def test_an_existing_profile_is_kept(brain):
    create_profile(brain)
    profile_of(brain).write_text("Be brief.\n")
    assert not create_profile(brain)
    assert changed_answers(brain.store.root) == ["Be brief."]


def test_the_profile_is_written_when_git_fails(brain, tmp_path, monkeypatch):
    stub_program(tmp_path / "bin", "git", "exit 128", monkeypatch)
    assert create_profile(brain)
    assert profile_of(brain).read_text("utf-8") == ENGLISH


@pytest.mark.parametrize("template", [ENGLISH, JAPANESE], ids=["en", "ja"])
def test_twenty_untouched_questions_say_nothing(answers, template):
    free_text_questions = 1
    assert template.count("\n### ") + free_text_questions == 20
    assert answers(template) == []


@pytest.mark.parametrize("box", ["[x]", "[X]", "[ x]", "[x ]", "[✓]", "［ｘ］"])
def test_a_second_tick_wins_over_the_default(answers, box):
    edited = ENGLISH.replace("[ ] After every step", f"{box} After every step")
    assert answers(edited) == ["How often to report progress: After every step"]


@pytest.mark.parametrize("line", ["[x] Other: daily", "[ ] Other: daily", "[x] other daily"])
def test_text_after_other_is_an_answer(answers, line):
    edited = ENGLISH.replace("wrong (default)\n- [ ] Other:", f"wrong (default)\n- {line}")
    assert answers(edited) == ["How often to report progress: daily"]


def test_an_unticked_default_or_an_empty_other_says_nothing(answers):
    assert answers(ENGLISH.replace("[x]", "[ ]").replace("[ ] Other:", "[x] Other:")) == []


def test_rankings_tables_notes_and_free_text(answers):
    edited = (
        ENGLISH.replace("[ ] Missing tests", "[1] Missing tests")
        .replace("[ ] Bugs that", "[2] Bugs that")
        .replace("| Force-push | |", "| Force-push | never |")
        .replace("| Publish a release | |", "| Publish a release | ask first")
        .replace("\n### Breaking", "Never at night.\n\n### Breaking")
    )
    assert answers(edited + "- Use British spelling.\n[CI](ci.md) must pass.\n") == [
        "Order of work (1 comes first): 1. Missing tests, 2. Bugs that users are hitting",
        "Actions that cannot be undone: Force-push → never; Publish a release → ask first",
        "How often to report progress: Never at night.",
        "Use British spelling.",
        "[CI](ci.md) must pass.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_a_profile_saved_on_windows(answers, encoding):
    edited = JAPANESE.replace("- [ ] その他:", "- [ ] その他：夜間だけ行う", 1)
    assert answers(edited.replace("\n", "\r\n"), encoding) == [
        "遅いと言われていないコードの高速化: 夜間だけ行う"
    ]


def test_a_wasurenagusa_profile(answers):
    profile = """\
# Owner Profile
はじめに読む説明です。

---
## 1. 進め方
### 直す順序
番号を入れてください。
1. [2] 警告
2. [1] 落ちるテスト

### レビューの依頼
- [x] 最後にまとめて (デフォルト)
- [x] その他: 画面を変えたらすぐ

### 権限
| 作業 | 可否 |
|------|------|
| ログの閲覧 | OK (デフォルト) |
| 鍵の交換 | 要確認 |
| 再起動 | |

---
## 自由記述
> 敬語は不要です。
>
"""
    assert answers(profile) == [
        "直す順序: 1. 落ちるテスト, 2. 警告",
        "レビューの依頼: 画面を変えたらすぐ",
        "権限: 鍵の交換 → 要確認",
        "敬語は不要です。",
    ]


def test_a_row_that_wasurenagusa_filled_in_counts_only_once_changed(answers):
    table = "### Git\n| What | Rule |\n|---|---|\n| git force push   | {} |\n"
    assert answers(table.format("絶対NG")) == []
    assert answers(table.format("OK")) == ["Git: git force push → OK"]


def test_secrets_are_redacted_and_long_answers_cut(answers):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    first, second = answers(f"{ENGLISH}Deploy with {token}\n{'word ' * 500}")
    assert first == "Deploy with [REDACTED]"
    assert len(second) == 400 and second.endswith("…")


def test_a_file_that_cannot_be_trusted_or_read_says_nothing(answers, tmp_path):
    path = tmp_path / "owner-profile.md"
    assert changed_answers(tmp_path) == []
    assert answers("Be brief.\n" * 10_000) == []
    assert answers("\0\0\0\xff\0\0\0\0\x81", "latin-1") == []
    assert answers("Be brief.") == ["Be brief."]
    path.symlink_to(path.rename(tmp_path / "elsewhere.md"))
    assert changed_answers(tmp_path) == []
    path.unlink()
    path.mkdir()
    assert changed_answers(tmp_path) == []


def test_an_untouched_profile_loads_nothing_slow(answers, tmp_path):
    answers(ENGLISH)
    script = (
        "import pathlib, sys; from brain.recall.owner_answers import changed_answers;"
        "changed_answers(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    assert not {"brain.memory.secrets", "brain.service", "charset_normalizer"} & set(loaded)
