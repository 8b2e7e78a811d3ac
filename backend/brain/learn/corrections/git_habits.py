"""What a remark may hold against a commit, a push, a pull request or a new branch."""

import re
from collections.abc import Iterator

from brain.guards.wrappers import read_options
from brain.learn.corrections import cues
from brain.learn.corrections.acts import Act
from brain.learn.corrections.findings import Finding
from brain.learn.corrections.remark import Remark
from brain.learn.shapes.actions import message_forms
from brain.learn.shapes.commands import escaped
from brain.learn.shapes.demands import Duty, Moment
from brain.learn.shapes.drafting import drafts_for
from brain.learn.shapes.project import Project

_MOMENTS: dict[str, Moment] = {"git commit": "commit", "git push": "push", "gh pr create": "pr"}
_CALLED = {"commit": r"commit\w*", "push": r"push\w*", "pr": r"prs?|pull requests?"}
_FIRST = cues.words(
    r"before|first|until|without|w/o|unless|prior|then|forgot|forget|didn'?t (?:run|\w+)"
    r"|(?:must|has to|have to|needs? to) (?:pass|be green|be clean)",
    "前[にはの]|先に|てから|ずに|せず|忘れ",
)
_CHECKS = {
    r"type[ -]?check\w*": "typecheck",
    r"lint\w*": "lint",
    r"(?:un)?format\w*": "format",
    r"tests?|specs|(?:test )?suite|untested": "tests",
    r"build": "build",
}
_CHECKING_TOOLS = """
clippy tsc mypy pyright rubocop rspec pytest ruff black eslint prettier biome pre-commit jest vitest
gofmt gofumpt golangci-lint phpstan phpunit pint ktlint swiftlint shellcheck tflint tox
"""
_RUNS_TASKS = "make|just|task|npm|pnpm|yarn|bun|cargo|go|dotnet|mix|composer|terraform|flutter|dart"
_CHECK_TASK = r"(?:check|test|lint|fmt|format|type|verify|valid|build|vet|clippy|ci|analy|gen|mod)"
_SHARED_BRANCHES = r"main|master|develop|dev|trunk|production|prod|staging|release|stable|next"
_NEW_BRANCH = "^git (checkout -b|switch (-c|--create)) "
# What people say of a message's form, the same as a rule in plain English, and that in Japanese.
_MESSAGE_FORMS = (
    (
        r"conventional|semantic|\b(?:feat|fix|chore)(?:\(\w*\))?[:/]|type prefix|プレフィックス",
        "Use Conventional Commits for {}",
        "{}はConventional Commitsの形式で書く",
    ),
    (
        r"co-?author\w*|trailers?|共同",
        "No Co-Authored-By lines in {}",
        "{}にCo-Authored-Byを入れない",
    ),
    (
        r"generated (?:with|by)|attribution|signature|footer|advert\w*|credit\w*|yourself|claude"
        r"|\bai\b|署名|宣伝",
        "No AI attribution in {}",
        "{}にAIの署名を入れない",
    ),
    (r"emojis?|gitmoji|絵文字", "No emojis in {}", "{}に絵文字を使わない"),
    (r"english|英語で", "Write {} in English", "{}は英語で書く"),
    (r"japanese|日本語で", "Write {} in Japanese", "{}は日本語で書く"),
)
_TEXTS = {
    "commit": ("commit messages", "コミットメッセージ"),
    "pr": ("pull requests", "プルリクエスト"),
}
# A form that needs no rule in words: what people say, the guard's keys, and the rule.
_MESSAGE_PATTERNS = (
    (
        r"ticket|jira|issue (?:number|id|key)|(?-i:[A-Z]{2,}-(?:\d+|[Xx]+))|チケット|issue ?番号",
        (".", r"[A-Z]{2,}-\d+|#\d+|^Merge "),
        "Name the ticket in {}|{}にはチケット番号を入れる",
    ),
    (
        r"\bwip\b",
        (r"(?i)^\W*wip\b", ""),
        "No WIP in {}|{}をWIPにしない",
    ),
    (
        r"lower ?case|小文字",
        (r"^([a-z]+(\(.+\))?!?: )?[A-Z][a-z]", "^(Merge|Revert) "),
        "Start {} in lower case|{}は小文字で始める",
    ),
    (
        r"imperative|past tense",
        (r"(?i)^([a-z]+(\(.+\))?!?: )?[a-z]{2,}[^e]ed ", ""),
        "Write {} in the imperative|{}は命令形で書く",
    ),
    (
        r"(?:one|single)[- ]line\w*|no body|[1一]行",
        (r"\n\s*\S", ""),
        "Keep {} to one line|{}は1行にする",
    ),
)


def named_in_git(remark: Remark, act: Act, project: Project) -> Iterator[Finding]:
    command = " ".join(act.inner)
    for start, moment in _MOMENTS.items():
        if command.startswith(start):
            yield from _duty(remark, moment, project)
            yield from _message(remark, act, "pr" if moment == "pr" else "commit")
            yield from _base(remark, act) if moment == "pr" else _branch(remark, act, moment)
    if re.match(_NEW_BRANCH, command):
        yield from _branch_name(remark)


def _duty(remark: Remark, moment: Moment, project: Project) -> Iterator[Finding]:
    moment = next((m for m in _MOMENTS.values() if remark.stance(_CALLED[m])), moment)
    subject = next(command for command, one in _MOMENTS.items() if one == moment)
    duties = []
    if remark.has(_FIRST) or remark.is_general:
        duties += [Duty("run", (check,), (moment,)) for check in _checks_named(remark)[:1]]
        for called, file in (("changesets?", ".changeset/"), ("change ?log", "CHANGELOG*")):
            if remark.stance(called) and not remark.has(r"(?:n'?t|never) (?:touch|edit|add)"):
                duties.append(Duty("update", (f"`{file}`",), (moment,)))
    for duty in duties:
        form = "first" if duty.verb == "run" else "update"
        is_habit = remark.has(r"\bbefore (?:you )?(?:commit|push|open|creat)|\ba pr\b|前[には]")
        for draft in drafts_for(duty, project):
            prefer = duty.things[0].strip("`")
            yield Finding(form, draft, "", prefer, subject, is_habit=is_habit)


def _checks_named(remark: Remark) -> list[str]:
    """Commands in backticks, then kinds of check."""
    text = remark.text
    task = rf"\b(?:(?:{_RUNS_TASKS})(?: run)?|(?:\./)?(?:gradlew|mvnw?)) {_CHECK_TASK}[\w:-]*"
    named = re.findall(rf"{task}|(?:\./|\bbin/|\bscripts/)[\w./-]*\w", text, re.ASCII)
    named += re.findall("`([^`]+)`", " ".join(remark.sentences))
    known = _CHECKING_TOOLS.split()
    for word in re.findall(r"[a-z][a-z-]+", text):
        if word in known:
            named.append("cargo clippy" if word == "clippy" else word)
    kinds = [kind for called, kind in _CHECKS.items() if remark.stance(called)]
    return [f"`{name}`" for name in named if not name.startswith(("git ", "-"))] + kinds


def _message(remark: Remark, act: Act, target: str) -> Iterator[Finding]:
    if not act.text or not (remark.objects or remark.is_general):
        return
    english, japanese = _TEXTS[target]
    for called, in_english, in_japanese in _MESSAGE_FORMS:
        is_ban = in_english.startswith("No ")
        if remark.has(called) and (remark.objects if is_ban else not remark.rejects(called)):
            rule = in_english.format(english)
            for draft in message_forms(rule, ""):
                yield Finding(f"{rule}|{in_japanese.format(japanese)}", draft, is_habit=True)
    for called, (pattern, unless), rule in _MESSAGE_PATTERNS:
        if remark.has(called):
            draft = {target: pattern} | ({"unless": unless} if unless else {})
            yield Finding(rule.format(english, japanese), draft)
    if length := re.search(r"\b(\d\d) ?(?:char|col|文字)", remark.text, re.ASCII):
        most = int(length[1])
        rule = f"Keep the first line of {english} within {most} characters"
        rule += f"|{japanese}の1行目は{most}文字以内にする"
        yield Finding(rule, {target: f"^.{{{most + 1}}}"}, is_habit=True)


def _branch(remark: Remark, act: Act, verb: str) -> Iterator[Finding]:
    operands = read_options(act.inner[2:], "", anywhere=True)[1] if verb == "push" else ()
    pushed = operands[1].rpartition(":")[2] if len(operands) > 1 else ""
    family = pushed.partition("/")[0]
    named = [name for name in _SHARED_BRANCHES.split("|") if remark.stance(name)]
    wants_review = remark.has(r"\b(?:prs?|pull requests?|protected|branch|direct\w*|straight)\b|直")
    if family in _SHARED_BRANCHES.split("|"):
        named = [family] if family in named or wants_review else []
    elif pushed not in ("", "HEAD"):
        named = []
    is_forced = {"-f", "--force", "--no-verify"} & set(act.options) and not wants_review
    is_rejected = remark.objects or (wants_review and remark.is_general)
    if named and is_rejected and not is_forced:
        globs = [f"{family}/*"] if "/" in pushed else named
        draft = {"command": rf"^git {verb}\b", "branch": globs}
        yield Finding("branch", draft, ", ".join(globs), subject=verb, is_habit=True)


def _base(remark: Remark, act: Act) -> Iterator[Finding]:
    if remark.has(r"\b(?:base|target\w*|against|into|go to)\b|向け|宛|ベース|先"):
        for name in _SHARED_BRANCHES.split("|"):
            if name not in act.words and remark.favours(name):
                draft = {"command": r"^gh pr create\b", "unless": f" (--base|-B)[ =]{name}( |$)"}
                yield Finding("needs", draft, prefer=f"--base {name}", subject="gh pr create")


def _branch_name(remark: Remark) -> Iterator[Finding]:
    prefixes = re.findall(r"(?<![\w.-])([a-z][\w-]+/)", remark.text, re.ASCII)
    if prefixes := [p for p in dict.fromkeys(prefixes) if remark.stance(re.escape(p)) != "against"]:
        unless = f"{_NEW_BRANCH}({'|'.join(map(escaped, prefixes))})"
        draft = {"command": _NEW_BRANCH, "unless": unless}
        is_habit = remark.has(r"\bbranch(?:es| names| ?名)|prefix")
        yield Finding("prefix", draft, prefer="`, `".join(prefixes), is_habit=is_habit)
