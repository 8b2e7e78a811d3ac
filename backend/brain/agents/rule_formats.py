"""Where each tool keeps its rules, and what their headers mean. Hooks import this module."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

# When a tool applies a rule: in every conversation, to the files of its globs, or if asked to.
Mode = Literal["always", "files", "request"]


class RuleFormat(NamedTuple):
    """One tool's rule files.

    `pattern` is the part of a path that makes it such a file. What precedes that is the folder
    that the file governs, unless `is_scoped` is off. `homes` are its folders of rules.
    The value of `mode_key` is looked up in `modes`. Where that says nothing, a rule applies to the
    files of its `glob_keys`, or by `default` if it has no globs. Keys are in lower case.
    """

    host: str
    pattern: str
    homes: tuple[str, ...] = ()
    glob_keys: tuple[str, ...] = ()
    mode_key: str = ""
    modes: Mapping[str, Mode] = {}
    default: Mode = "always"
    is_off_with_empty_globs: bool = False
    other_keys: tuple[str, ...] = ()
    include_depth: int = 0
    is_scoped: bool = True


_ALWAYS_APPLY: dict[str, Mode] = {"true": "always"}
NOT_A_RECORD = r"(?:readme|index|toc|(?:(?:adr|madr|\d+|x+|n+)[-_])*template)\."
_ADR_FOLDER = r"adrs?|architecture[-_]decisions?(?:[-_]records)?|decision[-_]records"

DECISION_RECORDS = RuleFormat(
    "adr",
    # `decisions` is a common name, so there only numbered files count.
    rf"(?i:(?:{_ADR_FOLDER})/(?:[^/]+/)?(?!{NOT_A_RECORD})[^/]+"
    r"|decisions/(?:adr[-_]?)?\d{1,5}[-_](?!\d\d-|(?:adr-)?template\.)[^/]+)\.md",
    other_keys=("title", "status", "date", "deciders", "decision-makers", "consulted", "informed"),
    is_scoped=False,
)
FORMATS = (
    RuleFormat("claude", r"(?:\.claude/)?CLAUDE\.md|CLAUDE\.local\.md", include_depth=4),
    RuleFormat("claude", r"\.claude/rules/.+\.md", (".claude/rules",), ("paths",), include_depth=4),
    RuleFormat("cursor", r"\.cursorrules"),
    RuleFormat(
        "cursor",
        r"\.cursor/rules/.+\.mdc?",
        homes=(".cursor/rules",),
        glob_keys=("globs",),
        mode_key="alwaysapply",
        modes=_ALWAYS_APPLY,
        default="request",
    ),
    RuleFormat("copilot", r"\.github/copilot-instructions\.md"),
    RuleFormat(
        "copilot",
        r"\.github/instructions/.+\.instructions\.md",
        homes=(".github/instructions",),
        glob_keys=("applyto",),
        default="request",
    ),
    RuleFormat(
        "cline",
        r"\.clinerules(?:/(?!workflows/|hooks/|skills/).+\.(?:md|markdown|txt))?",
        homes=(".clinerules",),
        glob_keys=("paths",),
        is_off_with_empty_globs=True,
    ),
    RuleFormat("windsurf", r"\.windsurfrules"),
    RuleFormat(
        "windsurf",
        r"\.windsurf/rules/.+\.md",
        homes=(".windsurf/rules",),
        glob_keys=("globs",),
        mode_key="trigger",
        modes={
            "always_on": "always",
            "glob": "files",
            "model_decision": "request",
            "manual": "request",
            "": "request",
        },
        default="request",
    ),
    RuleFormat(
        "kiro",
        r"\.kiro/steering/.+\.md",
        homes=(".kiro/steering",),
        glob_keys=("filematchpattern",),
        mode_key="inclusion",
        modes={
            "always": "always",
            "filematch": "files",
            "auto": "request",
            "manual": "request",
            "": "always",
        },
    ),
    RuleFormat("gemini", r"(?:\.gemini/)?GEMINI\.md", include_depth=5),
    RuleFormat("serena", r"\.serena/memories/.+\.md", (".serena/memories",), default="request"),
    # Claude Code, which falls back on AGENTS.md, follows its includes.
    RuleFormat("any", r"AGENTS\.md", include_depth=4),
    DECISION_RECORDS,
)
# For a file whose place does not say whose it is, such as an included one.
UNKNOWN_FORMAT = RuleFormat(
    "",
    "",
    glob_keys=("globs", "applyto", "paths"),
    mode_key="alwaysapply",
    modes=_ALWAYS_APPLY,
    other_keys=("type", "metadata"),
)
HOMES = tuple(home for known in FORMATS for home in known.homes)


@lru_cache(maxsize=1024)
def format_of(path: str) -> tuple[RuleFormat, str]:
    """The format of the file at a POSIX path, and the folder that it governs."""
    for known in FORMATS:
        if found := re.fullmatch(f"((?:[^/]*/)*?)(?:{known.pattern})", path):
            return known, found[1] if known.is_scoped else ""
    return UNKNOWN_FORMAT, ""
