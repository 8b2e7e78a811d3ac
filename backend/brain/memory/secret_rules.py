"""Where secrets are found.

One is recognised by its own shape (a vendor's prefix, a key block), by its place in a known syntax
(a URL, a command's flag), or by its label (`secret_labels`). Every pattern runs in linear time.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brain.memory.secret_labels import is_labelled_secret, labelled_values, value_at
from brain.memory.secret_values import Grade, compiled, grade

__all__ = ["Secret", "candidates", "is_labelled_secret", "looks_random"]


class Secret(NamedTuple):
    label: str
    start: int
    end: int


class _Rule(NamedTuple):
    """`pattern` runs only on text that holds one of the `hints`, which keeps clean text cheap.

    The secret is its group `value`. If that group is empty, it is whatever value is written there.
    """

    label: str
    hints: tuple[str, ...]
    pattern: str
    needs: Grade = Grade.WORD


def candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for label, hints, pattern, needs in _RULES:
        if any(hint in lowered for hint in hints):
            for match in compiled(pattern).finditer(text):
                span = match.span("value") if match["value"] else value_at(text, match.end())
                if span and (not needs or grade(text[span[0] : span[1]]) >= needs):
                    yield Secret(label, *span)
    for span in labelled_values(text):
        yield Secret("password or token", *span)


def looks_random(value: str) -> bool:
    return grade(value) >= Grade.MIXED


# The prefixes that vendors publish, each with the least number of characters that follow it.
_TOKEN_PREFIXES = {
    10: "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- sk_live_ sk_test_ rk_live_ rk_test_",
    16: "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-",
    20: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- xapp- ya29. whsec_ GOCSPX- "
    "hvs. hvb. dckr_pat_ tskey- sq0atp- sq0csp- ATATT3 NRAK- AGE-SECRET-KEY-1",
    24: "AIza npm_ hf_ gsk_ pypi-AgE shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_ dor_v1_ lin_api_ "
    "ntn_ sbp_ sb_secret_ sntrys_ sntryu_ glsa_ glc_ PMAK- pscale_tkn_ pscale_pw_ dp.pt. dp.st. "
    "rubygems_ xkeysib- pplx- xai- r8_ figd_ nfp_ pul- lsv2_ nvapi-",
}
# `npm_package_config_registry_url` has a prefix too.
_HAS_NO_WORDS = r"(?=[\w-]{0,40}?(?:[A-Za-z0-9]{16}|\d[A-Za-z0-9]{7}))"
_PREFIXED = "|".join(
    rf"(?:{'|'.join(map(re.escape, prefixes.split()))}){_HAS_NO_WORDS}[\w-]{{{length},}}"
    for length, prefixes in _TOKEN_PREFIXES.items()
)
_OTHER_TOKENS = (
    r"A[KS]IA[A-Z0-9]{16}|SG\.[\w-]{16,}\.[\w-]{16,}|dapi[0-9a-f]{32}|key-[0-9a-f]{32}"
    r"|sk-(?:[a-z0-9]{1,8}-){0,2}[A-Za-z0-9]{20}[\w-]*|eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*"
    r"|\d{8,10}:AA[\w-]{33}"
)
_TOKEN_HINTS = (
    *" ".join(_TOKEN_PREFIXES.values()).lower().split(),
    *("akia", "asia", "sg.", "dapi", "key-", "sk-", "eyj", ":aa"),
)
_IS_BLANKED_OUT = r"(?![\w-]{0,16}(?i:x{8}|0{12}))"

_ARGUMENTS = r"\b(?:[^\n|;&]|(?<=\\)\n){0,200}?"
_USER = r"""['"]?[\w.@\\-]{0,80}"""
# Commands that take a password, and what comes just before it.
_PASSWORD_ARGUMENTS = {
    "mysql mysqldump mysqladmin mariadb 7z 7za rar unrar": r" -p(?!\d+:)",
    "login sshpass mongo mongosh mongodump mongorestore": r" -p ?(?!\d{1,5}\b)",
    "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool": " -P ?",
    "redis-cli valkey-cli": " -a ",
    "ldapsearch ldapadd ldapmodify ldapwhoami add-generic-password": " -w ",
    "curl lftp": rf" (?:-[uU]|--user|--proxy-user)[ =]?{_USER}[:,]",
    "http https xh": rf" (?:-a|--auth)[ =]{_USER}:",
    "ssh-keygen": " -[NP] ",
    "net": r" /user:\S{1,100} (?!/)",
    "smbclient rpcclient": rf" -U ?{_USER}%",
    "openssl": " (?:pass:|-k )",
    "htpasswd": r" -\w{0,4}b\w{0,4} \S{1,100} \S{1,100} ",
    "sqlplus expdp impdp": r" \w{1,40}/(?=(?P<value>[^\s@]{1,100}))",
    "rabbitmqctl": r" (?:add_user|change_password) \S{1,100} ",
    "convertto-securestring": r" (?:-String )?(?=['\"])",
}
_LOGIN_HINTS = (
    "login",
    "log in",
    "sign in",
    "cred",
    "account",
    "pass",
    "ログイン",
    "アカウント",
    "パス",
)
_LOGIN_AS_USER = (
    r"(?i:log ?in|sign in|cred(?:ential)?s|account(?=:| is)|user(?:name)? ?/ ?pass"
    r"|ログイン|アカウント|ID ?/ ?パス)[^\n]{0,40}?[ :：は`][\w.@+-]{2,60}"
)


def _command_rule(names: str, before: str) -> _Rule:
    value = "" if "?P<value>" in before else "(?P<value>)"
    pattern = rf"\b(?i:{names.replace(' ', '|')})(?= ){_ARGUMENTS}{before}{value}"
    return _Rule("password", tuple(f"{name} " for name in names.split()), pattern)


_RULES = (
    _Rule(
        "private key",
        ("private key",),
        r"(?P<value>-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z ]{0,40}-----|(?:\s+[A-Za-z0-9+/=]{16,})+))",
        Grade.NONE,
    ),
    _Rule(
        "API key",
        _TOKEN_HINTS,
        rf"(?<![\w-]){_IS_BLANKED_OUT}(?P<value>{_PREFIXED}|{_OTHER_TOKENS})",
        Grade.NONE,
    ),
    _Rule(
        "webhook",
        ("hooks.", "/api/webhooks/", "webhook.office.com", "api.telegram.org"),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/"
        r"|webhook\.office\.com/webhookb2/|api\.telegram\.org/bot)(?P<value>[\w/@:-]{20,})",
        Grade.MIXED,
    ),
    _Rule(
        "URL password",
        ("://",),
        # With both @ and / in it, a password ends before the first host name that has a dot.
        r"://[^\s:/]{0,200}:(?!\d{2,5}[/?#])"
        r"(?P<value>[^\s/@]{1,100}@[^\s/@.:]{0,100}/[^\s/@]{1,100}(?=@[\w-]{1,63}\.[a-z])"
        r"|[^\s/@]{0,100}/[^\s@]{0,100}|[^\s/]{1,300})@",
    ),
    _Rule("URL token", ("://",), r"://(?P<value>[\w-]{20,300}):?@", Grade.RANDOM),
    _Rule(
        "authorization header",
        ("bearer", "authorization"),
        r"""(?i:bearer|authorization['"\]]{0,2} ?[:=,]? ?['"]?[a-z-]{3,12}) """
        r"(?![a-z-]{1,60}\d?(?![\w.~+/=-]))(?P<value>[\w.~+/=-]{12,})",
        Grade.MIXED,
    ),
    _Rule(
        "cookie",
        ("cookie",),
        r"(?i:cookie)[^\n]{0,200}?(?i:sid|sess|auth|jwt|login|remember)[\w.-]{0,20}=(?P<value>)",
        Grade.RANDOM,
    ),
    # Connection strings that are not URLs: Go's MySQL driver, Oracle's JDBC driver, and .pgpass.
    _Rule("password", ("@tcp(", "@unix("), r"\w:(?P<value>[^\s:]{1,100})@(?:tcp|unix)\("),
    _Rule("password", ("jdbc:oracle",), r"jdbc:oracle:\w{1,8}:\w{1,40}/(?P<value>[^\s@]{1,100})@"),
    _Rule(
        "password",
        (":543", ":6432:", ":*:"),
        r"[\w*]:(?:543\d|6432|\*):[\w*-]{1,63}:[\w*.-]{1,63}:(?P<value>)",
    ),
    _Rule(
        "password",
        ("identified ",),
        r"(?i:identified (?:with \w{1,40} )?by )(?=['\"])(?P<value>)",
    ),
    *(_command_rule(names, before) for names, before in _PASSWORD_ARGUMENTS.items()),
    _Rule(
        "password",
        ("-stdin", "--with-token", "chpasswd", "sudo -s", "secret "),
        r"""(?:echo|printf) (?:-n )?(?:["']?\w{1,32}:)?(?=[^\n|]{1,200}\|[^\n]{0,200}?"""
        r"(?:-stdin|--with-token|chpasswd|sudo -S|secrets? (?:set|put|create)))(?P<value>)",
        Grade.MIXED,
    ),
    # A call that takes a user or a payload, and then the secret.
    _Rule(
        "password",
        ("auth", "credential", "login", "connect", "sign", "jwt"),
        r"(?i:auth\w{0,12}|credentials?|login|connect(?:ion)?|sign(?:in)?|jwt\.\w{1,8})(?: ?= ?)?\("
        r"""(?:[^,()\n]{1,100}, ?){1,2}(?=["'][^"'\n]{1,200}["'] ?[,)])(?P<value>)""",
        Grade.MIXED,
    ),
    # A user and a password in prose: "log in with admin / …".
    _Rule("password", _LOGIN_HINTS, rf"{_LOGIN_AS_USER}`? / (?P<value>)", Grade.MIXED),
    _Rule(
        "password",
        _LOGIN_HINTS,
        rf"{_LOGIN_AS_USER}[:/](?![^\s/]{{0,99}}/)(?P<value>)",
        Grade.RANDOM,
    ),
    _Rule("API key", ("vault login",), r"vault login (?P<value>)", Grade.RANDOM),
)
