"""The kinds of work that a rule can be about, and the signs that each is beginning.

Hooks import this table, so its patterns stay text until one is needed. They are matched on
lower-case text, with `\\b` in its ASCII sense, so that it also holds beside Japanese.
"""

import re
from typing import NamedTuple

# The work on the files that a rule is anchored to.
FILES = "files"


class Activity(NamedTuple):
    """`rules` matches a rule about it, `prompts` a request for it, and `commands` and `paths` a
    step that leads up to it. `commands` is matched where a command starts.
    """

    name: str
    rules: str
    prompts: str
    commands: str = ""
    paths: str = ""


class Reminder(NamedTuple):
    """The rule `text`, worded as `line`. It holds for the globs in `scope`, or else everywhere.

    Of an activity's reminders, those with the lowest `rank` are said.
    """

    activity: str
    rank: tuple[int, ...]
    scope: tuple[str, ...]
    text: str
    line: str


def _asked(verbs: str, things: str) -> str:
    """A verb with its object a few words later, as in "add a few unit tests"."""
    return rf"\b(?:{verbs})(?: [\w'/.+-]+){{0,4}}? (?:{things})\b"


def _language(name: str, extensions: str, words: str = "") -> Activity:
    words = words or rf"\b{re.escape(name.lower())}\b"
    # A name in a path, in a file's name or in a command is not a mention of the language.
    words = rf"(?<![\w./`-])(?:{words})(?![/`]|\.\w| -)"
    return Activity(name, words, words, paths=rf"\.(?:{extensions})$")


_GIT = r"git(?: -c \S+| --[\w=-]+)* "
_PULL_REQUEST = r"prs?|(?:pull|merge)[ -]requests?"
_DEPENDENCY = r"dependency(?! injection)|dependencies|deps"
_MANAGING = (
    "(?:add|new|install|introduc|updat|upgrad|bump|pin|remov|manag|chang|version|minim|few|avoid"
    "|approv|licen|external|third-party)"
)
_DOCS = r"docs(?![./]\w)|documentation|readme|changelog"
_JAPANESE_DOCS = "ドキュメント|変更履歴|手順書"
_WRITE = "add|write|create|update|fix|improve|extend|rewrite|refactor|edit|adding|writing"

_HANDING_IN = (
    Activity(
        "commits",
        rules=r"(?<!pre-)\bcommit(?:s|ting|ted)?\b|コミット",
        prompts=r"(?:^|[.,;:!?&/]\s*|\b(?:and|then|please|pls|now|to|you|we|just|let'?s) )commit\b"
        rf"|{_asked('make|create|write|amend|squash|do', 'commits?')}|\bgit commit\b"
        r"|\bcommit (?:messages?|this|it|th[eo]se|the|all|everything|and)\b"
        r"|(?:コミット|commit ?)(?:し[てまよた]|する|を|お願|メッセージ|[&＆、とで]|$)",
        commands=rf"{_GIT}(?:status|diff|add|stage|commit)\b|jj (?:st|status|diff)\b",
    ),
    Activity(
        "pull requests",
        rules=rf"\b(?:{_PULL_REQUEST})\b|プルリク|マージリクエスト",
        prompts=_asked(
            "open|create|make|raise|submit|send|draft|prepare|update|write", _PULL_REQUEST
        )
        + r"|(?:\bpr|プルリク(?:エスト)?|マージリクエスト) ?[をもの]?(?:作|出|だし|お願|更新|説明)",
        commands=rf"{_GIT}(?:push\b|(?:log|diff) .*\b(?:main|master)\.\.)|gh pr |glab mr ",
    ),
)
_TASKS = (
    Activity(
        "migrations",
        rules=r"\bmigrations?\b|\bschema changes?\b|マイグレーション|スキーマ(?:の|を)?変更",
        prompts=_asked(f"{_WRITE}|generate|run|make|need", "migrations?")
        + f"|{_asked('add|drop|rename|alter', 'columns? (?:to|from|in|on)(?: [a-z_]+){1,2} table')}"
        r"|マイグレーション|カラムを(?:追加|削除)",
        commands=r"(?:\S+ ){0,3}(?:alembic|flyway|drizzle-kit|\S*migrat(?:e|ions?))(?:[\s:]|$)",
        paths=r"(?:^|/)(?:migrations?|migrate|alembic)/|(?:^|/)schema\.(?:prisma|rb|sql)$",
    ),
    Activity(
        "dependencies",
        # The word alone often means how modules depend on each other.
        rules=rf"\b{_MANAGING}.{{0,40}}\b(?:{_DEPENDENCY})\b|^(?:{_DEPENDENCY})\b"
        rf"|\b(?:{_DEPENDENCY})\b.{{0,40}}\b{_MANAGING}"
        r"|\block ?files?\b|\b(?:new|third-party) (?:packages?|librar)"
        r"|依存(?:関係(?:[のをはに]|$)|パッケージ|ライブラリ|を(?:追加|増))"
        r"|(?:ライブラリ|パッケージ)[をの]?(?:追加|導入|更新)|(?:外部|新しい)ライブラリ",
        prompts=_asked("add|install|upgrade|update|bump|remove", f"{_DEPENDENCY}|library|libraries")
        + f"|{_asked('add|upgrade|bump', 'packages?(?![.]json)')}"
        r"|(?:依存(?:関係)?|ライブラリ|パッケージ)[をの]?(?:追加|導入|更新|入れ|アップ)",
        commands=r"(?:npm|pnpm|yarn|bun|uv|poetry|cargo|bundle|composer) "
        r"(?:add|require|outdated|update|upgrade|view|info|search|why)\b"
        r"|(?:npm|pnpm|(?:uv )?pip3?) (?:install|i) (?:-\w )?\w|go get ",
        paths=r"(?:^|/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|cargo\.toml|go\.mod"
        r"|gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|pubspec\.yaml)$",
    ),
    Activity(
        "tests",
        rules=r"(?<![/.-])\b(?:tests?|testing|pytest|jest|vitest|tdd|mocks?|mocking)\b|テスト|モック",
        prompts=_asked(f"{_WRITE}|run|cover", "tests?|specs")
        + r"|\b(?:tdd|failing tests?|tests? (?:are |is )?fail)"
        r"|テスト(?:コード|ケース)?[をもの]?(?:書|追加|作|修正|直|実装|実行)|テストが(?:落ち|失敗)",
        commands=r"(?:\S+ ){0,2}(?:pytest|jest|vitest|rspec|phpunit)(?:\s|$)"
        r"|(?:npm|pnpm|yarn|bun|go|cargo|make|mise|dotnet|mvn)(?: run)? test\b",
        paths=r"(?:^|/)(?:tests?/|__tests__/|e2e/|test_[^/]*$|conftest\.py$)|[._](?:test|spec)\.\w+$",
    ),
    Activity(
        "docs",
        rules=rf"\b(?:{_DOCS})\b|{_JAPANESE_DOCS}",
        prompts=_asked(f"{_WRITE}|translate", _DOCS) + r"|\bdocument (?:the|this|it|how)\b"
        rf"|(?:{_JAPANESE_DOCS}|readme(?:\.md)?|changelog) ?"
        "[をもにの]?(?:書|更新|追[加記]|作|修正|直)",
        paths=r"(?:^|/)(?:docs?/.*\.(?:mdx?|rst|adoc)|(?:readme|changelog)(?:\.[\w.-]+)?)$",
    ),
)
_LANGUAGES = (
    _language("Python", "pyi?", r"python\b|docstrings?\b|type hints?\b|型ヒント"),
    _language("TypeScript", "[cm]?ts|tsx"),
    _language("JavaScript", "[cm]?js|jsx"),
    _language(
        "Go",
        "go",
        r"golang\b|goroutines?\b|(?:in|idiomatic) go\b|go (?:code|files?)\b|go ?[言ので]",
    ),
    _language("Rust", "rs"),
    _language("Java", "java"),
    _language("Kotlin", "kts?"),
    _language("Swift", "swift"),
    _language("Ruby", "rb"),
    _language("PHP", "php"),
    _language("C#", "cs", "c#"),
    _language("C++", "cc|cpp|cxx|hpp", r"c\+\+"),
    _language("SQL", "sql"),
    _language("CSS", "s?css"),
    _language("shell scripts", "sh|bash", r"(?:shell|bash) scripts?\b|シェルスクリプト"),
)

# A rule belongs to the first group that it mentions: "run the tests before you commit" is needed
# at the commit, and "Python tests use fixtures" with the tests.
GROUPS = (_HANDING_IN, _TASKS, _LANGUAGES)
ACTIVITIES = tuple(activity for group in GROUPS for activity in group)


def matches(pattern: str, text: str) -> bool:
    """An empty pattern matches nothing."""
    return bool(pattern and text and re.search(pattern, text.lower(), re.ASCII | re.MULTILINE))
