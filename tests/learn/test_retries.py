import pytest

from brain.agents.transcripts.reader import read_batches
from brain.learn.error_lines import error_line
from brain.learn.retries import is_inspection, retry_signals, what_finally_worked, writes_files
from support.transcripts import edited, ran, said, user, write_claude, write_cursor

REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432"
NO_MODULE = "ModuleNotFoundError: No module named 'shop'"
FAILURE = ran("pnpm test", error=f"> shop@1.0.0 test\n{REFUSED}\n    at connect (net.js:1)")
FIX = ran("docker compose up -d db")
SUCCESS = ran("pnpm test 2>&1 | tail -20", "12 passed, 0 failed")


@pytest.fixture
def turns(tmp_path):
    def of(*steps, write=write_claude):
        path = write(tmp_path / "conversation.jsonl", *steps)
        return [turn for batch in read_batches(path) for turn in batch.turns]

    return of


@pytest.mark.parametrize(
    ("steps", "turn", "detail"),
    [
        ([FAILURE] * 6, 2, "Tried 3 times: pnpm test"),
        ([FAILURE, edited("a.ts")] * 3, 4, "Tried 3 times: pnpm test"),
        ([ran(f"try {n}", error=f"fatal: timed out after {n}s") for n in range(4)], 2, "timed out"),
        ([ran("curl localhost/orders", "[]")] * 3, 2, "curl localhost/orders"),
        ([edited("a.ts"), edited("b.ts")] * 4 + [edited("a.ts")] * 3, 8, "Edited 5 times: a.ts"),
    ],
)
def test_a_retry_is_reported_once_where_it_reaches_the_threshold(turns, steps, turn, detail):
    conversation = turns(*steps)
    (signal,) = retry_signals(conversation, 0)
    assert (signal.type, signal.turn) == ("retry", turn)
    assert detail in signal.detail
    assert retry_signals(conversation, turn) == [signal]
    assert retry_signals(conversation, turn + 1) == []


@pytest.mark.parametrize(
    "steps",
    [
        [FAILURE] * 2,
        [SUCCESS] * 3,
        [ran("git status")] * 3,
        [edited("a.ts")] * 4,
        [user("again"), ran("git push")] * 3,
        [ran(f"grep {word} a.ts", error="") for word in "abc"],
        [step for w in "abc" for step in (ran("pnpm test", error=f"no such file {w}"), SUCCESS)],
    ],
)
def test_ordinary_work_is_no_retry(turns, steps):
    assert retry_signals(turns(*steps), 0) == []


def test_without_results_a_retry_shows_but_no_cure_does(turns):
    conversation = turns(ran("npm i"), FIX, ran("npm i"), ran("npm i"), write=write_cursor)
    assert [signal.turn for signal in retry_signals(conversation, 0)] == [3]
    assert what_finally_worked(conversation, 0, False) == []


def test_the_command_that_cured_an_error_is_logged_once(turns):
    cure = FAILURE, said("The database is down."), ran("docker ps"), FIX, SUCCESS
    conversation = turns(*cure, *cure)
    (lesson,) = what_finally_worked(conversation, 4, False)
    assert (lesson.kind, lesson.quote, lesson.turn) == ("log", REFUSED, 4)
    assert lesson.description == f'"{REFUSED}" was solved by: docker compose up -d db'
    assert lesson.content.endswith("This worked:\n\n    docker compose up -d db\n    pnpm test")
    assert what_finally_worked(conversation, 5, False) == []
    assert "うまくいった手順" in what_finally_worked(conversation, 0, True)[0].content


@pytest.mark.parametrize(
    ("failed", "error", "worked"),
    [
        ("pytest", NO_MODULE, "PYTHONPATH=src pytest"),
        ("pytest tests", NO_MODULE, "uv run pytest tests"),
        ("python app.py", NO_MODULE, ".venv/bin/python app.py"),
        ("npm install", 'npm error Unsupported URL Type "workspace:"', "pnpm install"),
        ("npm i", "npm ERR! ERESOLVE unable to resolve tree", "npm i --legacy-peer-deps"),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test:unit"),
    ],
)
def test_another_way_to_run_it_is_logged(turns, failed, error, worked):
    (lesson,) = what_finally_worked(turns(ran(failed, error=error), ran(worked)), 0, False)
    assert all(part in lesson.content for part in (failed, error, worked))
    assert lesson.description.endswith(worked)


@pytest.mark.parametrize(
    "steps",
    [
        [FAILURE, SUCCESS],
        [FAILURE, FIX],
        [FAILURE, FIX, edited("a.ts"), SUCCESS],
        [FAILURE, ran("sed -i s/a/b/ a.ts"), SUCCESS],
        [FAILURE, user("I started it"), FIX, SUCCESS],
        [FAILURE, FIX, ran("pnpm test | tail", REFUSED)],
        [FAILURE, *[ran(f"make {n}") for n in range(4)], SUCCESS],
        [FAILURE, ran("pnpm test || true")],
        [FAILURE, ran("pnpm lint")],
        [ran("pytest", error=NO_MODULE), ran("pytest tests/test_other.py")],
        [ran("pytest", error=NO_MODULE), ran("pytest --ignore=tests/shop")],
        [ran("pytest tests", error=NO_MODULE), ran("black tests")],
        [ran("pytest", error="AssertionError: 1 != 2"), ran("git stash"), ran("pytest")],
        [ran("git commit", error="error: the hook failed"), ran("git commit --no-verify")],
        [ran("ls out", error="ls: out: No such file"), ran("mkdir out"), ran("ls out")],
    ],
)
def test_what_is_unclear_or_not_worth_repeating_is_not_logged(turns, steps):
    assert what_finally_worked(turns(*steps), 0, False) == []


def test_a_secret_is_redacted_before_it_is_cut(turns):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    failure = ran("make release", error="error: missing credentials for the registry")
    steps = failure, ran(f"REGISTRY_OF_THE_SHOP_GITHUB_TOKEN={token} make release")
    (lesson,) = what_finally_worked(turns(*steps), 0, False)
    assert "a1B2" not in repr(lesson)


@pytest.mark.parametrize(
    ("output", "line"),
    [
        (f"Traceback (most recent call last):\nKeyError: 'a'\nThen:\n{NO_MODULE}", NO_MODULE),
        ("npm warn cannot cache\nnpm ERR! code ENOENT\nsh: vite: not found", "sh: vite: not found"),
        ("ビルド中\n設定ファイルが見つかりません", "設定ファイルが見つかりません"),
        ("Exit code 1\nBuild failed.", ""),
    ],
)
def test_the_telling_line_of_an_error(output, line):
    assert error_line(output) == line


@pytest.mark.parametrize(
    ("command", "inspects", "writes"),
    [
        ("git -C web status && ls", True, False),
        ("LC_ALL=C /bin/ls  # then > out", True, False),
        (r"grep a\;b\>c file", True, False),
        ('echo "$(npm install)"', False, False),
        ("find . -name '*.pyc' -exec rm {} +", False, False),
        ("cp .env.example .env && rm -rf node_modules", False, False),
        ("npm test 2>/dev/null", False, False),
        ("bash -c 'echo 1 > .nvmrc'", False, True),
        ("git ls-files | xargs sed -i s/a/b/", False, True),
        ("python - <<END\nprint(1)\nEND", False, True),
    ],
)
def test_commands_are_read_as_the_shell_reads_them(command, inspects, writes):
    assert (is_inspection(command), writes_files(command)) == (inspects, writes)
