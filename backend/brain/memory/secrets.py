"""Finding credentials in text and replacing them.

A secret is recognised by its own shape (a vendor's prefix, a key block) or by its position (the
value given to something called a password). Every pattern runs in linear time.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

REDACTED = "[REDACTED]"


class Secret(NamedTuple):
    label: str
    start: int
    end: int


class Redaction(NamedTuple):
    text: str
    labels: tuple[str, ...]


def redact(text: str, *, context: str = "") -> Redaction:
    """`text` without its secrets, nor any repetition of those or of the ones in `context`."""
    secrets = find_secrets(text)
    known = {text[s.start : s.end]: s.label for s in secrets[:50]}
    known |= {context[s.start : s.end]: s.label for s in find_secrets(context)[:50]}
    labels = [secret.label for secret in secrets]
    starts = [0, *(secret.end for secret in secrets)]
    ends = [*(secret.start for secret in secrets), len(text)]
    text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    for value, label in known.items():
        # A password such as "postgres" is also an ordinary word, which must stay.
        if len(value) >= 8 and _looks_random(value) and value in text:
            text = text.replace(value, REDACTED)
            labels.append(label)
    return Redaction(text, tuple(dict.fromkeys(labels)))


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, in order and without overlaps."""
    merged: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda found: (found.start, -found.end)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged


class _Rule(NamedTuple):
    """`pattern` runs only on text that holds one of the `hints`, which keeps clean text cheap."""

    label: str
    hints: tuple[str, ...]
    pattern: str
    accepts: Callable[[re.Match[str]], bool] = lambda match: True


def _candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in _RULES:
        if any(hint in lowered for hint in rule.hints):
            for match in _compiled(rule.pattern).finditer(text):
                if rule.accepts(match):
                    yield Secret(rule.label, *match.span(match.lastgroup or 0))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _value(match: re.Match[str]) -> str:
    return match.group(match.lastgroup or 0)


def _is_literal(match: re.Match[str]) -> bool:
    """Whether the value is itself the secret, and not a placeholder or a way to look it up."""
    return not _compiled(_PLACEHOLDER).match(_value(match))


def _looks_random(value: str) -> bool:
    has_digit = any(character.isdigit() for character in value)
    case_changes = len(re.findall("[a-z][A-Z]", value))
    return has_digit or case_changes >= 4 or re.search(r"\w[!@#$%^&*+]", value) is not None


def _is_random_literal(match: re.Match[str]) -> bool:
    value = _value(match)
    is_word = _compiled(_CODE + "|" + _TECHNICAL_WORD).fullmatch(value)
    return _is_literal(match) and len(value) >= 6 and _looks_random(value) and not is_word


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value, name = _value(match), match["name"]
    if not _is_literal(match) or len(value) < 4:
        return False
    is_password = re.search("(?i)pass|pwd|secret", name) is not None
    if match.lastgroup != "bare":
        return is_password or (" " not in value and (_looks_random(value) or len(value) >= 20))
    is_variable = name.isupper() and name != "_KEY" and match["operator"] == "="
    if is_variable and not _compiled(_CODE).fullmatch(value):
        return is_password or not value.isdigit()
    return _is_random_literal(match) and (is_password or not value.isdigit())


_PLACEHOLDER = (
    r"(?i)\[REDACTED|\$[{(a-z_]|[<{%#][{a-z_=( ]|\*{3}|x{3}|\.{3}|(~|\.\.?)?/[\w.-]+/|\.env"
    r"|(your|my|some|example)[-_ ]|(true|false|null|none|password|pass|secret|token)$"
)
_CODE = r"[A-Za-z_][\w.:]*[(\[].*|[A-Za-z_]+(\.[A-Za-z_]\w*)+|[A-Z]+(_[A-Z0-9]+)+"
_TECHNICAL_WORD = r"(?i:1password|(sha|md|base|argon|pbkdf|aes|rsa|utf|oauth|hs|rs|ed)-?\d+\S*)"
_SECRET_NAME = (
    r"(?i:password|passwd|passphrase|(?<![a-z])pass|_pwd|secret(?:[_-]?key(?:_base)?)?|token"
    r"|(?:api|access|account|private|auth|encryption|signing|license|master)[_ -]?key)|_KEY"
)
_QUOTED_OR_BARE = (
    r"""(?:"(?P<double>[^"\n]{1,500})"|'(?P<single>[^'\n]{1,500})'|`(?P<ticked>[^`\n]{1,500})`"""
    r"""|(?P<bare>[!#-&*-+\--:<-_a-~][!#-&(-+\--:<-_a-~]{0,4000}(?<![.)])))"""
)
_VENDOR_TOKEN = (
    r"(?<![A-Za-z0-9_-])(?:(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|xapp-[\w-]{20,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_\w{20,}|(?:npm|hf|gsk)_[A-Za-z0-9]{30,}"
    r"|pypi-AgE[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|sk-(?:ant|proj)-[\w-]{16,}"
    r"|sk-(?:[a-z0-9]{1,8}-){0,2}[A-Za-z0-9]{20}[\w-]*|eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*)"
)
_VENDOR_HINTS = (
    *("akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat", "xox", "xapp"),
    *("aiza", "ya29", "k_", "whsec", "npm_", "hf_", "pypi-", "sg.", "sk-", "eyj"),
)
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key")

_RULES = (
    _Rule(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z ]{0,40}-----|(?:\s+[A-Za-z0-9+/=]{16,})+)",
    ),
    _Rule("API key", _VENDOR_HINTS, _VENDOR_TOKEN),
    _Rule(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<bare>[\w/-]{20,})",
    ),
    _Rule("URL password", ("://",), r"://[^\s:/@]{0,200}:(?P<bare>[^\s/]{1,300})@", _is_literal),
    _Rule("URL token", ("://",), r"://(?P<bare>\w{24,300})@"),
    _Rule(
        "authorization header",
        ("bearer", "authorization"),
        r"(?i:bearer|authorization['\"]?: *['\"]?(?:basic|token)) (?P<bare>[\w.~+/=-]{12,})",
        lambda match: _is_literal(match) and _looks_random(_value(match)),
    ),
    _Rule(
        "password or token",
        _NAME_HINTS,
        rf"""(?P<name>{_SECRET_NAME})["'*]{{0,2}}(?P<operator> {{0,20}}(?::=|=>|[=:])\**"""
        rf"[ \t]{{0,20}}){_QUOTED_OR_BARE}",
        _is_assigned_secret,
    ),
    _Rule(
        "password or token",
        (*_NAME_HINTS, "パスワード", "トークン", "キー", "シークレット"),
        rf"(?:(?:{_SECRET_NAME})(?: for [\w -]{{1,30}}?)? (?:is|was|to)(?: now)?:? "
        rf"|(?:パスワード|トークン|キー|シークレット|{_SECRET_NAME}) ?[はを：:][ 　、「]{{0,3}}"
        rf"|--(?:password|token|api-key) ){_QUOTED_OR_BARE}",
        _is_random_literal,
    ),
    _Rule(
        "password",
        ("curl", "mysql"),
        r"""(?:curl [^\n]{0,200}?(?:-u|--user) ['"]?[\w.@-]{1,80}:|mysql[^\n]{0,200}? -p['"]?)"""
        r"""(?P<bare>[^\s'"`]{4,200})""",
        _is_literal,
    ),
)
