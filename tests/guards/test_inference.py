"""Guards from a rule's wording alone. The rules and steps here are written for these tests."""

import pytest

from brain.guards.engine import rules_of
from brain.guards.examples import play
from brain.learn.inferred_guards import infer_guards
from brain.memory.model import Guard, Memory

EDIT, STOP, COMMIT = "src/a.py: x = 1", "STOP", "git commit -am x"


def step(text):
    """`PATH: CODE` is a write, and anything else but STOP is a command."""
    path, colon, code = text.partition(": ")
    if colon and " " not in path:
        return ("write", path), ("text", code)
    return (("stop", "true"),) if text == STOP else (("bash", text),)


@pytest.fixture
def stops(brain):
    def judge(rule, steps, **options):
        guards = infer_guards(brain.workspace, rule, **options)
        assert guards and all(guard.stops and guard.allows for guard in guards)
        rules = rules_of([Memory("rule", rule, guard=Guard.joined(guards))])
        steps = [steps] if isinstance(steps, str) else steps
        return bool(play(rules, guards[0], tuple(map(step, steps))).violation)

    return judge


@pytest.mark.parametrize(
    ("rule", "wrong", "right"),
    [
        ("we use pnpm here not npm", "npm i zod", "pnpm add zod"),
        ("Always use pnpm.", "yarn add zod", "npm view zod"),
        ("Never run kubectl delete", "kubectl -n a delete pod b", "kubectl get pods"),
        ("Use `uv run pytest`, not bare `pytest`", "pytest -x", "uv run pytest -x"),
        ("Run Python only through uv", "python3 a.py", "uv run python a.py"),
        ("Always pass `--frozen` to `uv run`", "uv run a", "uv run --frozen a"),
        ("Never force push", "git push -f", "git push --force-with-lease"),
        ("Don't commit or push to main", "git push origin HEAD:main", "git push origin topic"),
        ("Never use `--no-verify`", "git commit -n -m x", "git commit -m x"),
        ("stop using `as any`", "a.ts: f(x as any)", "a.ts: // as any reader knows"),
        ("No `any` types", "a.ts: let x: any;", "a.ts: say('pick: any, or none')"),
        ("Don't use axios; use fetch", "a.ts: import a from 'axios'", "a.md: import axios"),
        ("Never call `datetime.utcnow()`", "a.py: datetime.utcnow()", "a.py: # datetime.utcnow()"),
        ("No `unwrap()` in production code", "src/a.rs: x.unwrap();", "tests/a.rs: x.unwrap();"),
        (
            "In `core/`, never import `vscode`",
            "core/a.ts: import 'vscode'",
            "a.ts: import 'vscode'",
        ),
        ("Do not edit `gen/` by hand", "gen/a.ts: x", "src/a.ts: x"),
        ("`api.ts` is generated. Never edit it.", "src/api.ts: x", "src/app.ts: x"),
        ("Never read `.env` files", "cat .env", "cat .env.example"),
        ("Use Conventional Commits", "git commit -m 'Add x'", "git commit -m 'feat: add x'"),
        ("No emoji in commit messages", "git commit -m 'Fix 🎉'", "git commit -m Fix"),
        ("Run the tests before committing", [EDIT, COMMIT], [EDIT, "uv run pytest -q", COMMIT]),
        (
            "Before pushing, run `make lint` and `make test`.",
            [EDIT, "make lint", "git push"],
            [EDIT, "make lint test", "make test", "git push"],
        ),
        (
            "After changing `schema.prisma`, run `npx prisma generate`",
            ["schema.prisma: x", STOP],
            ["schema.prisma: x", "pnpm prisma generate", STOP],
        ),
        (
            "Update `docs/api.md` whenever you change `src/`",
            [EDIT, STOP],
            [EDIT, "docs/api.md: x", STOP],
        ),
        ("Never stop before pushing", [EDIT, COMMIT, STOP], [EDIT, COMMIT, "git push", STOP]),
        ("Never use `--force` with `git push`", "git push -f", "git add --force a"),
        ("Never run risky commands (`git clean`, `git reset`)", "git reset a", "git status"),
        ("Use named exports", "a.ts: export default f", "vite.config.ts: export default f"),
        ("Sign off all commits", "git commit -m x", "git commit -sm x"),
        (
            "Run `npm run lint && npm test` when you're done",
            [EDIT, "npm test", STOP],
            [EDIT, "npm run lint", "npm test", STOP],
        ),
        ("`make lint` を実行してからコミットする", [EDIT, COMMIT], [EDIT, "make lint", COMMIT]),
        ("npm ではなく pnpm を使う", "npm install", "pnpm install"),
        ("mainブランチへの直接pushは禁止", "git push origin main", "git push origin topic"),
        ("`any` 型は使用しないこと", "a.ts: let x: any;", "a.ts: let x: unknown;"),
        ("`dist/` 配下のファイルを直接編集しない", "dist/a.js: x", "src/a.js: x"),
        ("コミット前に必ずテストを実行する", [EDIT, COMMIT], [EDIT, "npm test", COMMIT]),
        ("`src/` を変更したら `make gen` を実行する", [EDIT, STOP], [EDIT, "make gen", STOP]),
    ],
)
def test_a_common_shape_stops_the_wrong_way_only(stops, rule, wrong, right):
    assert stops(rule, wrong)
    assert not stops(rule, right)


@pytest.mark.parametrize(
    "rule",
    [
        "Keep functions small",
        "Write tests that have value, not just coverage",
        "Don't use docker for unit tests",
        "If the build is red, don't push",
        "Never use `eval` unless the input is trusted",
        "Don't change the API",
        "CI does not run `make lint`",
        "The server will not call `process.exit()`",
        "デプロイ前に動作を確認する",
        "Use `jest` in the old app instead of `vitest`",
        "Consider running the tests before committing",
        "Run the tests before committing large changes",
        "CI が赤い場合は push しない",
        "`make` と並列には実行しない",
    ],
)
def test_a_rule_that_needs_judgement_gets_none(brain, rule):
    assert infer_guards(brain.workspace, rule) == []


def test_a_heading_gives_a_line_its_sense(brain, stops):
    assert stops("Use Prettier", "npx prettier .", heading="Do NOT:")
    assert stops("`make lint`", [EDIT, COMMIT], heading="Before committing")
    assert infer_guards(brain.workspace, "Use `make`", heading="Do's and Don'ts") == []


def test_a_rule_files_scope_limits_its_guards(stops):
    assert stops("No `console.log`", "web/a.ts: console.log(1)", files=["web/**"])
    assert not stops("No `console.log`", "cli/a.ts: console.log(1)", files=["web/**"])
    assert not stops("No `console.log`", "cli/a.ts: console.log(1)", heading="Web (`web/`)")
    assert not stops("Run the tests before committing", [EDIT, COMMIT], files=["web/**"])


def test_the_tests_include_the_projects_own_tasks(project, stops):
    (project / "Makefile").write_text("all:\n\tpytest -q\n\nserve:\n\tflask run\n")
    assert not stops("Run the tests before committing", [EDIT, "make all", COMMIT])
    assert stops("Run the tests before committing", [EDIT, "make serve", COMMIT])


@pytest.mark.parametrize("rule", ["Ask me before running `terraform apply`", "勝手にpushしないで"])
def test_ask_me_first_asks(brain, rule):
    assert [guard.level for guard in infer_guards(brain.workspace, rule)] == ["ask"]
