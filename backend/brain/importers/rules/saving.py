"""Bringing the store up to date with rule files, without undoing anything that the user did."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from brain.errors import BrainError, InvalidInputError
from brain.importers.batch import ImportReport
from brain.importers.rules.finding import Source, project_sources
from brain.importers.rules.front_matter import FrontMatter
from brain.importers.rules.pairing import Stamp, pair_up
from brain.importers.rules.reading import read_sections
from brain.memory.model import Memory, Problem
from brain.memory.names import free_name
from brain.memory.origins import is_private, section_origin, source_file, source_of
from brain.service import Brain, Draft
from brain.store.cataloguer import Progress
from brain.store.notes import read_text


def import_rules(
    brain: Brain, sources: list[Source], progress: Progress | None = None
) -> ImportReport:
    with brain.writing():
        batch = _Batch(brain)
        files = [(source, read) for source in sources if (read := batch.read(source))]
        # All files are paired first, so that a section is known to have left one for another.
        paired = [batch.pair(source, sections) for source, (sections, _) in files]
        for (source, (_, header)), sections in zip(files, paired, strict=True):
            batch.add(source, sections, header)
        batch.retire_the_rest()
        names = ", ".join(source.name for source in sources if not source.private)
        batch.save(f"import: {names if 0 < len(names) < 60 else 'rule files'}", progress)
    return batch.report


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


class _Batch:
    def __init__(self, brain: Brain) -> None:
        self.report = ImportReport()
        self._brain = brain
        self._drafts: list[Draft] = []
        self._leaving: list[Memory] = []
        # One origin can have a memory, a proposal to replace it, and forgotten ones.
        self._earlier: dict[str, list[Memory]] = defaultdict(list)
        here = brain.workspace.filters._replace(archived=True)
        for memory in brain.catalog.having("origin"):
            if source_of(memory) and not memory.personal and here.accepts(memory):
                self._earlier[memory.imported_from].append(memory)
        self._unpaired: set[str] = set()
        self._orphans = {o for o, (memory, *_) in self._earlier.items() if self._is_orphan(memory)}

    def read(self, source: Source) -> tuple[list[Memory], FrontMatter] | None:
        try:
            sections, header, problems = read_sections(source)
        except InvalidInputError as error:
            self.report.problems.append(Problem(str(error), blocking=True, path=source.name))
            return None
        self.report.problems += problems
        return sections, header

    def pair(self, source: Source, sections: list[Memory]) -> list[tuple[Memory, str]]:
        """Each section, stamped, with the origin that it had in this file, if any."""
        stamped = [
            section._replace(
                project=self._brain.default_project(),
                imported_from=section_origin(source.origin, section.name),
                imported_digest=str(Stamp.of(section)),
            )
            for section in sections
        ]
        own = {o for o, (memory, *_) in self._earlier.items() if source_of(memory) == source.origin}
        pairs = pair_up(stamped, self._memories(own))
        self._unpaired |= own.difference(pairs.values())
        return [(section, pairs.get(index, "")) for index, section in enumerate(stamped)]

    def add(self, source: Source, paired: list[tuple[Memory, str]], header: FrontMatter) -> None:
        new = [section for section, origin in paired if not origin]
        strays = self._memories(self._unpaired | self._orphans)
        moved = pair_up(new, [m for m in strays if is_private(m) == source.private])
        self._unpaired.difference_update(moved.values())
        self._orphans.difference_update(moved.values())
        for section, origin in paired:
            if origin:
                self._update(section._replace(imported_from=origin), self._earlier[origin], source)
        for index, section in enumerate(new):
            origin = free_name(section.imported_from, self._earlier.__contains__)
            section = section._replace(imported_from=origin)
            if index in moved:
                self._earlier[origin] = self._earlier.pop(moved[index])
                self._update(section, self._earlier[origin], source)
            elif self._is_copy(section, source):
                self.report.unchanged += 1
            else:
                self._earlier[origin] = [section]
                self._drafts.append(Draft(section, "" if index else _opening(header)))

    def retire_the_rest(self) -> None:
        """Archive the sections that left their file, unless the user has made them their own."""
        for memory in self._memories(self._unpaired):
            stamp = Stamp.on(memory)
            if memory.status == "archived" or stamp.fate == "restored":
                continue
            is_approved = is_private(memory) and memory.status == "active"
            if stamp.fate == "removed":
                self._revise(memory._replace(imported_digest=str(stamp._replace(fate="restored"))))
            elif Stamp.of(memory) != stamp or memory.pinned or memory.guard or is_approved:
                self.report.kept.append(memory)
            else:
                self._leaving.append(memory)
                self._revise(memory._replace(imported_digest=str(stamp._replace(fate="removed"))))

    def save(self, message: str, progress: Progress | None) -> None:
        leaving = {memory.path for memory in self._leaving}
        results = self._brain.save_all(self._drafts, message, progress)
        for (memory, _), result in zip(self._drafts, results, strict=True):
            if isinstance(result, BrainError):
                problem = Problem(str(result), blocking=True, path=source_file(memory))
                self.report.problems.append(problem)
            elif memory.path in leaving:
                self.report.removed.append(self._brain.forget(result.memory.name).memory)
            elif result.memory.status != "archived":
                self.report.record(result, is_update=bool(memory.path))

    def _update(self, section: Memory, earlier: list[Memory], source: Source) -> None:
        stamp = Stamp.on(section)
        current = [memory for memory in earlier if memory.status != "archived"]
        retired = [memory for memory in earlier if Stamp.on(memory).fate == "removed"]
        if retired and not current and not self._brain.catalog.is_taken(retired[0].name):
            # It was we who archived it, and its section is back.
            current = [self._brain.unarchive(retired[0].name, section.status).memory]
            earlier = current
        if not current or any(_says_the_same(Stamp.on(memory), stamp) for memory in earlier):
            self.report.unchanged += 1
            for memory in earlier:
                if memory.imported_from != section.imported_from:
                    self._revise(memory._replace(imported_from=section.imported_from))
            return
        memory = min(current, key=lambda other: not other.replaces)
        was, now = Stamp.on(memory), Stamp.of(memory)
        is_rewritten = stamp.content != was.content
        needs_review = source.private and memory.status == "active"
        if is_rewritten and (now.content not in (was.content, stamp.content) or needs_review):
            self._drafts.append(Draft(section._replace(status="inbox", replaces=memory.name)))
            return
        merged: dict[str, Any] = {"content": section.content} if is_rewritten else {}
        for field in ("description", "kind", "anchors"):
            if getattr(now, field) == getattr(was, field):
                merged[field] = getattr(section, field)
        memory = memory._replace(imported_from=section.imported_from, imported_digest=str(stamp))
        self._revise(memory._replace(**merged))

    def _revise(self, memory: Memory) -> None:
        self._drafts.append(Draft(memory, read_text(Path(memory.path))))

    def _is_copy(self, section: Memory, source: Source) -> bool:
        """Whether another file has this very section, as CLAUDE.md and AGENTS.md often do."""
        stamp = Stamp.on(section)
        return any(
            _says_the_same(Stamp.on(memory), stamp) and (source.private or not is_private(memory))
            for origin, memories in self._earlier.items()
            for memory in memories
            if origin not in self._unpaired and source_of(memory) != source.origin
        )

    def _is_orphan(self, memory: Memory) -> bool:
        """Whether its file is gone, and so may have been renamed."""
        folder = self._brain.workspace.folder
        return not is_private(memory) and not (folder / source_file(memory)).exists()

    def _memories(self, origins: set[str]) -> list[Memory]:
        return [memory for origin in sorted(origins) for memory in self._earlier[origin]]


def _says_the_same(was: Stamp, now: Stamp) -> bool:
    return (was.content, was.anchors, was.fate) == (now.content, now.anchors, "")


def _opening(header: FrontMatter) -> str:
    """The start of a new file, which keeps the rule file's own header as comments."""
    comments = "".join(f"# {' '.join(line.split())}\n" for line in header.lines)
    return f"---\n{comments}---\n" if comments else ""
