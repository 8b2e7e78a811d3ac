"""Commands that learn from conversations and settle what was learned."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from brain.api import reviewing
from brain.errors import BrainError
from brain.frontends.cli.shared import (
    AsJson,
    complete_name,
    open_brain,
    print_json,
    progress_bar,
    report,
    say,
    warn,
)

if TYPE_CHECKING:
    from brain.api.lessons import Filed

commands = typer.Typer()


@commands.command()
def learn(
    transcript: Annotated[Path | None, typer.Argument(help="A host's .jsonl transcript.")] = None,
    past: Annotated[bool, typer.Option("--past", help="Read all earlier conversations.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Save nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from a conversation. Lessons wait in the inbox."""
    from brain.agents.transcripts.past import past_transcripts
    from brain.api.learning import Capture

    if past == (transcript is not None):
        raise typer.BadParameter("give either a transcript or --past.")
    with open_brain() as brain, progress_bar("Reading", minimum=2) as progress:
        capture = Capture(brain, dry_run=dry_run)
        learned = capture.learned
        location = brain.workspace.location
        found = past_transcripts([location.project, location.workspace]) if past else []
        if transcript:
            capture.read(transcript)
        for done, path in enumerate(found, 1):
            try:
                capture.read(path)
            except BrainError as error:
                learned.warnings.append(str(error))
            progress(done, len(found))
    for warning in learned.warnings:
        warn(warning)
    kept = [filed for filed in learned.lessons if filed.action not in ("rejected", "outdated")]
    if as_json:
        print_json(
            {
                "lessons": list(map(_as_json, kept)),
                "suggestions": list(map(_as_json, learned.suggestions)),
                "lifted": list(map(_as_json, learned.lifted)),
                "signals": [signal._asdict() for signal in learned.signals],
            }
        )
        return
    for lesson, action, name in (*learned.lessons, *learned.suggestions, *learned.lifted):
        say(f"{action:9} {lesson.kind:9} {lesson.description}" + (f"  [{name}]" if name else ""))
    signals = ", ".join(f"{n} {t}" for t, n in Counter(s.type for s in learned.signals).items())
    read = f"Conversations: {len(found)}. " if past else ""
    unsaved = " (not saved)" if dry_run else ""
    say(f"{read}Lessons: {len(kept)}{unsaved}. Signals: {signals or 'none'}.")


def _as_json(filed: "Filed") -> dict[str, str]:
    fields = {k: getattr(filed.lesson, k) for k in ("description", "kind", "content", "quote")}
    fields["content"] = filed.lesson.content or filed.lesson.description
    return fields | {"action": filed.action, "name": filed.name}


@commands.command()
def approve(
    names: Annotated[
        list[str], typer.Argument(help="From `brain review`.", autocompletion=complete_name)
    ],
) -> None:
    """Accept memories from the inbox, or suggestions. To reject one, forget it."""
    with open_brain() as brain:
        for name in dict.fromkeys(names):
            report(reviewing.approve(brain, name), "Approved")


@commands.command()
def consolidate() -> None:
    """Condense the rules into principles now, and list the rules behind each."""
    from brain.api import upkeep

    with open_brain() as brain:
        principles = upkeep.consolidate(brain)
    if not principles:
        say("Nothing to condense: the rules already fit in the briefing.")
    for theme, text, sources in principles:
        say(f"{theme}: {text}" if text else theme, bold=True)
        say(f"  {', '.join(sources)}")
