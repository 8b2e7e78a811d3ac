"""The shell matcher, against bash itself. The scripts only call `say`, which prints its words."""

import shlex
import subprocess

from hypothesis import given
from hypothesis import strategies as st

from brain.guards.commands import matches, may_match
from brain.guards.shell import simple_commands
from support.programs import require_program
from support.strategies import joined

# One write for each call, since the two sides of a pipe run at once. Bash flushes at a newline.
SAY = r"""exec 3>&1
say() { local IFS=$'\2'; set -- say "$@"; local all="$*"; printf '%s\1' "${all//$'\n'/$'\3'}" >&3; }
export -f say"""
PARTS = (
    *("npm", "-x", "a=b", "本番", "a#b", "a.b/c", "1", "%", "+", ",", "@", "if", "done", "-"),
    *("'a b'", "''", "';'", "'\"'", "'\\'", "'$x'", "'a\nb'", "'#'"),
    *('"a b"', '""', '"\'"', r'"\""', r'"\\"', r'"\a"', r'"\$x"', '"|"', '"a\\\nb"', '"a\nb"'),
    *(r"\ ", r"\;", r"\'", r"\"", r"\\", r"\n", r"\#", "n\\\npm", r"\&"),
    *(r"$'\x6e'", r"$'a\tb'", r"$'\''", r"$'\156'"),
)
CALLS = st.builds(
    lambda before, name, words, after: before + " ".join([name, *words]) + after,
    st.sampled_from(["", "", "A=1 ", "A='x y' B= ", "2>&1 "]),
    st.sampled_from(["say", "say", "'say'", r"\say", 's"a"y']),
    st.lists(joined(PARTS, min_size=1, max_size=3), max_size=3),
    st.sampled_from(["", "", " >/dev/null", " 2>&1", " </dev/null", " <<<'say no'"]),
)
# In each of these, bash runs every command once.
ONE = (
    *(': "${{u:-$( {} )}}"', "v=( $( {} ) )", "[[ -z $( {} ) ]] || :", ": $(( 1$( {} ) ))"),
    *("while :; do {}\nbreak; done", "{} # it's say no\n:", ": <<< $( {} )", "export v=$( {} )"),
    *("( {} )", "{{ {}\n}}", ": $( {} )", ': "$( {} )"', "v=$( {} )", "for i in 1; do {}\ndone"),
    *("case a in a) {}\n;; esac", "# say no\n{}", ": <<'EOF'\nsay no\nEOF\n{}", "f() {{ {}\n}}; f"),
)
TWO = ("{}; {}", "{}\n{}", "{} && {}", "{} &&\n{}", "if {}\nthen {}\nfi", "{{ {}\n}} | {{ {}\n}}")
SCRIPTS = st.recursive(
    CALLS,
    lambda inner: st.one_of(
        st.builds(str.format, st.sampled_from(ONE), inner),
        st.builds(str.format, st.sampled_from(TWO), inner, inner),
        st.builds("{} {}".format, st.sampled_from(["bash -c", "eval"]), inner.map(shlex.quote)),
    ),
    max_leaves=4,
)


def run_by_bash(script):
    command = [require_program("bash"), "-c", f"{SAY}\n{script}"]
    ended = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    calls = ended.stdout.decode().replace("\3", "\n").split("\1")[:-1]
    return {tuple(call.split("\2")) for call in calls}


@given(SCRIPTS)
def test_the_matcher_sees_the_words_that_bash_passes(script):
    expected, commands = run_by_bash(script), simple_commands(script)
    assert {command.words for command in commands if command.words[:1] == ("say",)} == expected
    if any(words[1:2] == ("npm",) for words in expected):
        assert may_match("^say npm", script)
        assert any(matches("^say npm", command) for command in commands)
