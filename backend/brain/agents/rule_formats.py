"""Where each tool keeps its rules, and what their headers mean. Hooks import this module."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

# When a tool applies a rule: in every conversation, to the files of its globs, or if asked to.
Mode = Literal["always", "files", "request"]


class RuleFormat(NamedTuple):
    """One tool's rule files.

    `pattern` is the part of a path that makes it such a file. What precedes that is the folder
    that the file governs, unless `is_scoped` is off. `homes` are its folders of rules.
    The value of `mode_key` is looked up in `modes`. Where that says nothing, a rule applies to the
    files of its `glob_keys`, or by `default` if it has no globs. Keys are in lower case.
    The tool loads a file unasked only if its text matches the regular expression `loaded_if`.
    `hidden_folder` is a dot folder to search for such files, besides those of `homes`.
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
    loaded_if: str = ""
    hidden_folder: str = ""


class Notes(NamedTuple):
    """Notes that a host writes about a project, kept in the user's home folder."""

    # The folder name under which imported notes record their source. It must never change.
    source: str
    # Takes the project's main checkout.
    folder: Callable[[Path], Path]
    is_note: Callable[[Path], bool]
    # The folder as messages show it.
    label: str
    # The note that only lists the others.
    index_file: str = ""


class RuleFiles(NamedTuple):
    """One host's rule files, and which of them it loads without being asked."""

    formats: tuple[RuleFormat, ...] = ()
    at_start: tuple[str, ...] = ()
    # When it loads AGENTS.md. `fallback` means only if none of `at_start` exists.
    agents_file: Literal["always", "fallback", "never"] = "always"
    # A file that it loads in place of the AGENTS.md beside it.
    agents_override: str = ""
    # Where it finds no AGENTS.md, it loads the first of these that it does find.
    instead_of_agents_file: tuple[str, ...] = ()
    # It stops reading once its files have reached this size together.
    max_bytes: int | None = None
    # Whether it loads a folder's files once it works there, besides those at the start.
    loads_later: bool = True
    # Whether it looks in every folder from where it started up to the project's root.
    searches_parents: bool = False
    follows_includes: bool = False
    # File names that hold one person's rules.
    private: tuple[str, ...] = ()
    # Endings that mark a rule file wherever it is.
    suffixes: tuple[str, ...] = ()
    notes: Notes | None = None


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
HOOKIFY = RuleFormat(
    "hookify",
    r"\.\w+/hookify\.[^/]+\.local\.md",  # In its host's hidden folder.
    other_keys=("enabled", "event", "pattern", "conditions", "action", "tool_matcher"),
    is_scoped=False,
)
# Formats that Brain imports, of tools that it does not connect to.
OTHER_FORMATS = (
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
    RuleFormat("serena", r"\.serena/memories/.+\.md", (".serena/memories",), default="request"),
    # Some hosts follow its includes.
    RuleFormat("any", r"AGENTS\.md", include_depth=4),
    DECISION_RECORDS,
    HOOKIFY,
)
# For a file whose place does not say whose it is, such as an included one.
UNKNOWN_FORMAT = RuleFormat(
    "",
    "",
    glob_keys=("globs", "applyto", "paths"),
    mode_key="alwaysapply",
    modes={"true": "always"},
    other_keys=("type", "metadata"),
)
