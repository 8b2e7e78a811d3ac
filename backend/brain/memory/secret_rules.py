"""What a secret looks like.

One is recognised by its own shape (a vendor's prefix, a key block) or by its position (the value
given to something called a password). Every pattern runs in linear time.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple


class Secret(NamedTuple):
    label: str
    start: int
    end: int


class _Rule(NamedTuple):
    """`pattern` runs only on text that holds one of the `hints`, which keeps clean text cheap."""

    label: str
    hints: tuple[str, ...]
    pattern: str
    accepts: Callable[[re.Match[str]], bool] = lambda match: True


def candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in _RULES:
        if any(hint in lowered for hint in rule.hints):
            for match in _compiled(rule.pattern).finditer(text):
                if rule.accepts(match):
                    yield Secret(rule.label, *match.span(match.lastgroup or 0))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def is_labelled_secret(label: str, value: str) -> bool:
    """Whether `value` is a bare secret that only its separate `label` gives away."""
    name_at_end = f"(?:{_SECRET_NAME}|{_JAPANESE_NAME})[ :：]*$"
    return _is_random_word(value.strip("`")) and bool(_compiled(name_at_end).search(label[-100:]))


def _value(match: re.Match[str]) -> str:
    return match.group(match.lastgroup or 0)


def _is_literal(match: re.Match[str]) -> bool:
    """Whether the value is itself the secret, and not a placeholder or a way to look it up."""
    return not _compiled(_PLACEHOLDER).match(_value(match))


def looks_random(value: str) -> bool:
    has_digit = any(character.isdigit() for character in value)
    case_changes = len(re.findall("[a-z][A-Z]", value))
    return has_digit or case_changes >= 4 or re.search(r"\w[!@#$%^&*+]", value) is not None


def _is_random_word(value: str) -> bool:
    if not _compiled(r"[!-~]{6,4000}").fullmatch(value) or _compiled(_PLACEHOLDER).match(value):
        return False
    return looks_random(value) and not _compiled(f"{_CODE}|{_TECHNICAL_WORD}").fullmatch(value)


def _is_stated_secret(match: re.Match[str]) -> bool:
    """In prose, only a value that could hardly be anything else."""
    value = _value(match)
    return _is_random_word(value) and (_is_password(match) or not value.isdigit())


def _is_password(match: re.Match[str]) -> bool:
    return re.search("(?i)pass|pwd|secret|パスワード", match["name"]) is not None


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value, name, operator = _value(match), match["name"], match["operator"]
    is_code = _compiled(_CODE).fullmatch(value) is not None
    if not _is_literal(match) or len(value) < 4 or _compiled(_ABOUT_A_SECRET).search(name):
        return False
    if _is_stated_secret(match):
        return True
    if not _is_password(match):
        is_variable = name.isupper() and operator == "=" and not name.startswith("_KEY")
        return (is_variable or len(value) >= 20) and value.isalnum() and not value.isdigit()
    if match.lastgroup in ("double", "single", "ticked"):
        return not is_code and not _compiled(r"(?i)(see|ask|in|from) ").match(value)
    # A plain word counts where the syntax leaves no doubt: in a variable, or in `name=value`.
    is_same_name = re.sub(r"\W|_", "", name.lower()) in value.lower().replace("_", "")[-12:]
    is_forwarded = is_same_name and not name.isupper()
    return (name.isupper() or operator == "=") and not is_code and not is_forwarded


_PLACEHOLDER = (
    r"\[REDACTED|\$[{(]|\$([A-Z_][A-Z0-9_]*|[a-z_]+)$|[<{%#][{A-Za-z_=( ]|\*{3}|\.{3}|\.env"
    r"|(~|\.\.?)?/[\w.-]+/|(?i:x{3}|(your|my|some|example)[-_ ][a-z_ -]+$"
    r"|(true|false|null|none|password|pass|secret|token|string|required)$)"
)
_CODE = r"[A-Za-z_][\w.:]*[(\[].*|[A-Za-z_]+(\.[A-Za-z_]\w*)+|[A-Z]+(_[A-Z][A-Z0-9]*)+"
_TECHNICAL_WORD = (
    r"(?i:1password|(sha|md|base|argon|pbkdf|aes|rsa|utf|oauth|hs|rs|ed|uuidv)-?\d+\S{0,8}"
    r"|\d+-(bit|byte|char|digit)\w*|id_(rsa|ed25519|ecdsa)\S*|\w*_id\d?)"
)
_SECRET_NAME = (
    r"(?:(?i:password|passwd|passphrase|(?<=_)pass|(?<![a-z])pwd|secret|token"
    r"|(?:api|access|account|private|auth|encryption|signing|license|master)[_ -]?key)"
    r"|_KEY|\bPASS)(?:[_-]?(?i:key))?(?:_[A-Za-z0-9]{1,12}){0,2}"
)
_ABOUT_A_SECRET = (
    r"^PWD$|(?i:_(file|path|dir|url|uri|name|id|type|length|min|max|ttl|count"
    r"|limit|header|field|hash|digest|env|prefix|expir\w*|policy|reset|at)(_|$))"
)
_JAPANESE_NAME = (
    "パスワード|トークン|シークレット|秘密鍵|(?:API|アクセス|ライセンス|認証|の) ?キー|^キー"
)
_QUOTED_OR_BARE = (
    r"""(?:\\?"(?P<double>[^"\n]{0,500}[^"\\\n])\\?"|'(?P<single>[^'\n]{1,500})'"""
    r"""|`(?P<ticked>[^`\n]{1,500})`"""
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
    _Rule(
        "URL password",
        ("://",),
        r"://[^\s:/@]{0,200}:(?!\d{2,5}[/?#])(?P<bare>[^\s/@]{0,100}/[^\s@]{0,100}|[^\s/]{1,300})@",
        _is_literal,
    ),
    _Rule("URL token", ("://",), r"://(?P<bare>\w{24,300})@"),
    _Rule(
        "authorization header",
        ("bearer", "authorization"),
        r"(?i:bearer|authorization['\"]?: *['\"]?(?:basic|token)) (?P<bare>[\w.~+/=-]{12,})",
        lambda match: _is_literal(match) and looks_random(_value(match)),
    ),
    _Rule(
        "password or token",
        _NAME_HINTS,
        rf"""(?P<name>{_SECRET_NAME})[\\"'*]{{0,2}}(?P<operator>[ \t]{{0,20}}(?::=|=>|[=:])\**"""
        rf"[ \t]{{0,20}}){_QUOTED_OR_BARE}",
        _is_assigned_secret,
    ),
    _Rule(
        "password or token",
        (*_NAME_HINTS, "パスワード", "トークン", "キー", "シークレット", "秘密鍵"),
        rf"(?P<name>{_SECRET_NAME}|{_JAPANESE_NAME})"
        r"(?:(?: for [\w -]{1,30}?)? (?:is|was|to)(?: now)?:? | ?[はを：:][ 　、「]{0,3}"
        rf"| {{0,20}}\| {{0,20}}| ){_QUOTED_OR_BARE}",
        _is_stated_secret,
    ),
    _Rule(
        "password",
        ("curl", "mysql", "sshpass", "redis-cli", "<password>"),
        r"""(?:curl [^\n]{0,200}?(?:-u|--user) ['"]?[\w.@-]{1,80}:|<password>"""
        r"""|(?:mysql[^\n]{0,200}? -p(?!\d+:)|sshpass -p ?|redis-cli[^\n]{0,200}? -a )['"]?)"""
        r"""(?P<bare>[^\s'"`<]{4,200})""",
        _is_literal,
    ),
)
