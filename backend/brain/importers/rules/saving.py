"""Writing into the store what the rule files say."""

from collections.abc import Collection

from brain.errors import BrainError, InvalidInputError
from brain.importers.batch import ImportReport
from brain.importers.rules.finding import Source, passed_over, project_sources
from brain.importers.rules.following import as_stored, awaits_import
from brain.importers.rules.inference import Inference
from brain.importers.rules.pairing import REMOVED, RESTORED, Stamp
from brain.importers.rules.planning import Plan, read_file, revision_of, with_fate
from brain.importers.rules.reading import read_sections
from brain.importers.rules.tracking import note_import, stored_sections, track
from brain.memory.model import Memory
from brain.memory.origins import source_file, source_of
from brain.service import Brain, Draft
from brain.store.cataloguer import Progress


def import_rules(
    brain: Brain,
    sources: list[Source],
    progress: Progress | None = None,
    gone: Collection[str] = (),
) -> ImportReport:
    """`gone` has the origins of deleted files, whose memories are to be archived."""
    workspace = brain.workspace
    with as_stored(brain):
        files = [read_file(workspace, source) for source in sources]
        plan = Plan(workspace, stored_sections(workspace), files, gone)
        moved = _put_in_place(brain, plan, sources)
        inference, origins = Inference(workspace, afresh=True), {s.origin for s in sources}
        plan.add_guards(inference, origins)
        inference.work_out()
        plan = Plan(workspace, stored_sections(workspace), files, gone)
        unguarded = plan.add_guards(inference, origins)
        report = ImportReport(unchanged=plan.unchanged, kept=plan.kept)
        report.problems += [problem for file in files for problem in file.problems]
        report.problems += [*passed_over(workspace, sources), *unguarded]
        names = ", ".join(source.name for source in sources if not source.private)
        message = f"import: {names if 0 < len(names) < 60 else 'rule files'}"
        _save(brain, plan, report, message, progress)
        updated = plan.revised.keys() - plan.only_guards
        unreported = [memory for memory in moved if memory.path not in updated]
        report.created += unreported
        report.unchanged -= len(unreported)
        note_import(workspace, sources)
    brain.refresh()
    return report


def deleted_sources(brain: Brain) -> set[str]:
    """The origins of the imported files that are gone, and still have memories."""
    with as_stored(brain):
        stored = stored_sections(brain.workspace)
        current = {source_of(memory) for memory in stored if memory.status != "archived"}
        return track(brain.workspace, stored).gone & current


def keep_removed(brain: Brain) -> list[Memory]:
    """Keep for good the memories whose section or file is gone."""
    workspace = brain.workspace
    with as_stored(brain):
        stored = stored_sections(workspace)
        tracked = track(workspace, stored)
        files = [read_file(workspace, source) for source in (*tracked.followed, *tracked.others)]
        plan = Plan(workspace, stored, files, tracked.gone | tracked.never_seen)
        restored = {
            memory.imported_from
            for memory in (*stored, *plan.revised.values())
            if Stamp.on(memory).fate == RESTORED
        }
        removed = (memory for memory in (*plan.leaving, *plan.kept) if not memory.replaces)
        memories = [memory for memory in removed if memory.imported_from not in restored]
        drafts = [revision_of(with_fate(memory, RESTORED)) for memory in memories]
        brain.save_all(drafts, "import: keep removed rules")
        for memory in filter(awaits_import, memories):
            brain.move(memory.name, "active", "import")
    return memories


def not_yet_imported(brain: Brain) -> list[Source]:
    """The project's rule files that hold a new or changed section."""
    with brain.mutex:
        brain.refresh()
        known = {Stamp.on(memory).content for memory in brain.catalog.having("origin")}

    def has_news(source: Source) -> bool:
        try:
            return any(Stamp.of(new).content not in known for new in read_sections(source)[0])
        except InvalidInputError:
            return True  # Importing it will say what is wrong.

    return list(filter(has_news, project_sources(brain.workspace)))


def _put_in_place(brain: Brain, plan: Plan, sources: list[Source]) -> list[Memory]:
    """Move the sections that are wanted out of the inbox and the archive."""
    origins = {source.origin for source in sources}
    unwanted = {memory.path for memory in (*plan.leaving, *plan.needless)}
    moved = [
        brain.move(memory.name, "active", "import").memory
        for memory in filter(awaits_import, stored_sections(brain.workspace))
        if source_of(memory) in origins and memory.path not in unwanted
    ]
    return moved + [
        brain.unarchive(memory.name, memory.status).memory
        for memory in plan.returning
        if not brain.catalog.is_taken(memory.name)
    ]


def _save(
    brain: Brain, plan: Plan, report: ImportReport, message: str, progress: Progress | None
) -> None:
    leaving = {memory.path: with_fate(memory, REMOVED) for memory in plan.leaving}
    drafts = [
        *plan.new,
        *(Draft(memory._replace(path="")) for memory in plan.returning),
        *map(revision_of, (plan.revised | leaving).values()),
    ]
    for draft, result in zip(drafts, brain.save_all(drafts, message, progress), strict=True):
        if isinstance(result, BrainError):
            report.refuse(source_file(draft.memory), result)
        elif draft.memory.path in leaving:
            report.removed.append(brain.forget(result.memory.name).memory)
        elif result.memory.status != "archived" and draft.memory.path not in plan.only_guards:
            report.record(result, is_update=bool(draft.memory.path))
