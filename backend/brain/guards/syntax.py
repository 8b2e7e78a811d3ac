"""The shell's grammar, as far as it decides which words run as a command.

One forgiving pass that never backs up. tree-sitter-bash does not fit here: it misreads common
here-documents and backticks, and its error recovery takes quadratic time.
"""

import re
from typing import Literal

_MAX_NESTING = 32
_MAX_STEPS = 20_000
_BLANKS = re.compile(r"(?:[ \t\r]+|\\\r?\n|#[^\n]*)*+")
_OPERATOR = re.compile(
    r"\d*+(<<<|<<-?|>>|[<>]&|<>|>\||[<>](?!\()|&>>?)|;;&?|;&|&&|\|[|&]?|[;&()\n]"
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[[^\]\s]{0,200}\])?\+?=")
_PLAIN = re.compile(r"[^ \t\r\n;&|()<>'\"`$\\]+")
_QUOTED = re.compile(r"[^\"`$\\]+")
_BRACKETED = re.compile(r"[^(){}'\"`$\\]+")
_LINE = re.compile(r"[^\n]*\n?")
# Rarely needed, so left for `re` to compile on first use.
_ANSI_ESCAPE = r"\\(?:x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[abfnrtv\\'\"])"
_KEYWORDS = frozenset(
    ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!", "coproc")
)


class Call:
    """A command as it is written, with quotes removed and expansions left as text."""

    def __init__(self, piped_from: "Call | None" = None) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.appended: list[str] = []  # Those of the outputs that keep what they hold.
        self.inputs: list[str] = []
        self.stdin = ""
        self.piped_from = piped_from
        self.forked = piped_from is not None


Step = Call | Literal["enter subshell", "leave subshell"]


def parse(script: str) -> list[Step]:
    """The commands in the order in which they start, up to a number that bounds the time."""
    steps: list[Step] = []
    _Reader(script, steps, nesting=0).commands()
    return steps


class _Reader:
    def __init__(self, text: str, steps: list[Step], nesting: int) -> None:
        self.text = text
        self.at = 0
        self.steps = steps
        self.nesting = nesting
        self.awaited_documents: list[tuple[Call, str, bool, bool]] = []

    def commands(self, *, until_parenthesis: bool = False) -> None:
        call = Call()
        subshells = 0
        # Words that are no command: a loop's list, a `case` pattern, the inside of `[[ ]]`.
        skipping: Literal["", "loop", "pattern", "test"] = ""
        while len(self.steps) < _MAX_STEPS and self._skip_blanks():
            found = _OPERATOR.match(self.text, self.at)
            if not found:
                start = self.at
                word = self._word()
                written = self.text[start : self.at]
                if call.words in (["time"], ["time", "-p"]) and written in ("{", "for", "while"):
                    call = self._finish(call, ";")
                if skipping:
                    if written == {"loop": "do", "pattern": "esac", "test": "]]"}[skipping]:
                        skipping = ""
                elif call.words:
                    call.words.append(word)
                elif written in ("for", "select"):
                    skipping = "loop"
                elif written == "case":
                    skipping = "pattern"
                elif written == "[[":
                    skipping = "test"
                elif written == "function":
                    self._skip_blanks()
                    self._word()
                elif not (written in _KEYWORDS or written == "esac" or _ASSIGNMENT.match(written)):
                    call.words.append(word)
                continue

            self.at = found.end()
            operator = found[0]
            if operator == "\n":
                self._here_documents()
            if skipping:
                if operator in {"loop": (";", "\n"), "pattern": (")",), "test": (";",)}[skipping]:
                    skipping = ""
                elif operator == "(" and skipping == "loop":
                    self._bracketed("()")
            elif found[1]:
                self._redirect(call, found[1])
            elif operator == "(":
                if self.text.startswith("(", self.at) and self._is_arithmetic():
                    self._bracketed("()")
                elif self._skip_blanks() and self._take(")"):
                    call = Call()  # The word before `()` names a function.
                else:
                    call = self._finish(call, operator)
                    self.steps.append("enter subshell")
                    subshells += 1
            else:
                call = self._finish(call, operator)
                if operator in (";;", ";&", ";;&"):
                    skipping = "pattern"
                elif operator == ")" and subshells:
                    self.steps.append("leave subshell")
                    subshells -= 1
                elif operator == ")" and until_parenthesis:
                    return
        self._finish(call, "")
        for _ in range(subshells):
            self.steps.append("leave subshell")

    def _finish(self, call: Call, operator: str) -> Call:
        """Records a command and starts the next."""
        if not (call.words or call.outputs):
            return call
        call.forked |= operator in ("|", "|&", "&")
        self.steps.append(call)
        return Call(call if operator in ("|", "|&") else None)

    def _is_arithmetic(self) -> bool:
        """Tells `((a > b))` from `((a); b)`, at the second parenthesis."""
        depth = 0
        ahead = self.text[self.at : self.at + 200]
        for index, character in enumerate(ahead if "))" in ahead else ""):
            depth += (character == "(") - (character == ")")
            if not depth:
                return ahead.startswith("))", index)
        return False

    def _redirect(self, call: Call, operator: str) -> None:
        self._skip_blanks()
        start = self.at
        target = self._word()
        if operator == "<<<":
            call.stdin = target
        elif operator in ("<<", "<<-"):
            quoted = self.text[start : self.at] != target
            self.awaited_documents.append((call, target, quoted, operator == "<<-"))
        elif ">" in operator and not (operator == ">&" and target.strip("0123456789-") == ""):
            call.outputs.append(target)
            if ">>" in operator:
                call.appended.append(target)
        elif operator == "<":
            call.inputs.append(target)

    def _here_documents(self) -> None:
        awaited, self.awaited_documents = self.awaited_documents, []
        for call, delimiter, quoted, strips_tabs in awaited:
            lines = []
            while written := self._take_match(_LINE):
                line = written.lstrip("\t") if strips_tabs else written
                if line.rstrip("\r\n") == delimiter:
                    break
                if self.nesting and line.startswith(delimiter + ")"):
                    self.at -= len(line) - len(delimiter)
                    break
                lines.append(line)
            call.stdin = "".join(lines)
            if not quoted and self.nesting < _MAX_NESTING:
                call.stdin = _Reader(call.stdin, self.steps, self.nesting + 1)._expanded(end="")

    def _word(self) -> str:
        parts = []
        while self.at < len(self.text):
            start = self.at
            if plain := self._take_match(_PLAIN):
                parts.append(plain)
                if plain[-1] in "=@?*+" and self._take("("):  # An array or an extended glob.
                    self._bracketed("()")
                    parts.append(self.text[start + len(plain) : self.at])
            elif self.text[start] in "'\"`$\\":
                parts.append(self._quote_or_expansion())
            elif self._take("<(") or self._take(">("):
                self._substitution()
                parts.append(self.text[start : self.at])
            else:
                break
        return "".join(parts)

    def _quote_or_expansion(self) -> str:
        if self._take("'"):
            start = self.at
            end = self.text.find("'", start)
            self.at = len(self.text) if end < 0 else end + 1
            return self.text[start : self.at].removesuffix("'")
        if self._take('"') or self._take('$"'):
            return self._expanded(end='"')
        if self._take("$'"):
            return re.sub(_ANSI_ESCAPE, _decode_escape, self._escaped_text(end="'"))
        if self._take("\\"):
            return self._escape()
        return self._expansion()

    def _expanded(self, end: str) -> str:
        """The inside of double quotes, or a here-document."""
        parts = []
        while self.at < len(self.text) and not (end and self._take(end)):
            if plain := self._take_match(_QUOTED):
                parts.append(plain)
            elif self._take("\\"):
                escaped = self._escape()
                parts.append(escaped if escaped in ("", "$", "`", "\\", end) else "\\" + escaped)
            else:
                parts.append(self._expansion())
        return "".join(parts)

    def _escape(self) -> str:
        if self._take("\n") or self._take("\r\n"):
            return ""
        self.at += 1
        return self.text[self.at - 1 : self.at]

    def _expansion(self) -> str:
        """Reads the commands within an expansion and gives its text. Takes a character at least."""
        start = self.at
        if self._take("`"):
            script = re.sub(r"\\([`$\\])", r"\1", self._escaped_text(end="`"))
            _Reader(script, self.steps, self.nesting)._substitution()
        elif self._take("${"):
            self._bracketed("{}")
        elif not self._take("$("):
            self.at += 1
        elif self.text.startswith("(", self.at) and self._is_arithmetic():
            self._bracketed("()")
        else:
            self._substitution()
        return self.text[start : self.at]

    def _substitution(self) -> None:
        if self.nesting >= _MAX_NESTING:
            return
        outer_documents, self.awaited_documents = self.awaited_documents, []
        self.nesting += 1
        self.steps.append("enter subshell")
        self.commands(until_parenthesis=True)
        self.steps.append("leave subshell")
        self.nesting -= 1
        self.awaited_documents = outer_documents

    def _bracketed(self, brackets: str) -> None:
        """Passes the closing bracket of text in which only substitutions run."""
        if self.nesting >= _MAX_NESTING:
            return
        self.nesting += 1
        depth = 1
        while depth and self.at < len(self.text):
            character = self.text[self.at]
            if character in "(){}":
                depth += (character == brackets[0]) - (character == brackets[1])
                self.at += 1
            elif not self._take_match(_BRACKETED):
                self._quote_or_expansion()
        self.nesting -= 1

    def _escaped_text(self, end: str) -> str:
        text = self._take_match(re.compile(rf"(?s)(?:[^\\{end}]+|\\.)*+"))
        self._take(end)
        return text

    def _skip_blanks(self) -> bool:
        """Whether anything follows the blanks and comments."""
        self._take_match(_BLANKS)
        return self.at < len(self.text)

    def _take(self, text: str) -> bool:
        found = self.text.startswith(text, self.at)
        if found:
            self.at += len(text)
        return found

    def _take_match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        text = found[0] if found else ""
        self.at += len(text)
        return text


def _decode_escape(escape: re.Match[str]) -> str:
    return escape[0].encode().decode("unicode_escape")
