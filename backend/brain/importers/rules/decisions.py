"""An architecture decision record (ADR) as one memory."""

import re
from pathlib import PurePosixPath

from brain.importers.rules.front_matter import FrontMatter
from brain.memory.markdown import tidy_content
from brain.memory.model import Memory
from brain.memory.names import slugify
from brain.text import one_line

# What a status that is not in force is called, and how it is spelled.
_NOT_IN_FORCE = {
    "Superseded": r"super[sc]eded|replaced by|置き?換え?(?:済|られ)|^置換$",
    "Rejected": r"rejected|declined|withdrawn|abandoned|not accepted|却下|否決|不採用|棄却",
    "Deprecated": r"deprecated|obsolete|retired|廃止|非推奨",
    "Proposed": r"^\W*(?:proposed|draft|pending|under review|提案|検討中|下書き|草案)",
}
_LABEL = r"(?:status|ステータス|状態)"
# Under a heading (Nygard), after a label (MADR 2), or in a table's row.
_STATUS = re.compile(
    rf"(?im)^(?:#+ *[\d. ]*{_LABEL}[ \t]*\n(?P<section>(?:(?!#).*\n?)*)"
    rf"|[-*#>| \t]*{_LABEL}[* \t]*[:：|](?P<line>.+))"
)


def read_decision(name: str, header: FrontMatter, body: str) -> Memory:
    """A decision that is not in force says so in its description, and is only searchable."""
    stem = PurePosixPath(name).stem
    heading = re.search(r"(?m)^# +(.+)", body)
    title = one_line(header.title or (heading[1] if heading else stem))
    content = f"Status: {header.status}\n\n{tidy_content(body)}" if header.status else body
    status = _status(content)
    label = next((key for key, words in _NOT_IN_FORCE.items() if re.search(words, status)), "")
    return Memory(
        name=slugify(stem),
        description=f"{label}: {title}" if label else title,
        content=tidy_content(content),
        kind="decision",
        on_request=bool(label),
    )


def _status(text: str) -> str:
    """In lower case, without what it says of other records, such as "Supersedes ADR 2"."""
    found = _STATUS.search(text)
    status = (found["section"] or found["line"] or "").lower() if found else ""
    status = re.sub(r"~~.*?~~|(?:super[sc]edes|replaces|amends|amended by)\b.*", "", status)
    return re.sub(r"(?m)(?<=\w )\[[^\[\]]*\]\([^()]*\)", "", status).strip()
