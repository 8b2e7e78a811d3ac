"""Programs that run another command, and where in their arguments it stands."""

Words = tuple[str, ...]

# Each wrapper with those of its options that take a value.
_WRAPPERS = {
    "builtin": "",
    "busybox": "",
    "caffeinate": "-t -w",
    "command": "",
    "corepack": "",
    "cross-env": "",
    "doas": "-u -C",
    "env": "-u -C -P -S --unset --chdir --split-string",
    "exec": "-a",
    "flock": "-w -E --timeout --wait --conflict-exit-code",
    "gtimeout": "-k -s --kill-after --signal",
    "ionice": "-c -n --class --classdata",
    "nice": "-n --adjustment",
    "noglob": "",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e --input --output --error",
    "strace": "-e -o -p -s -u",
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "taskset": "",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "unbuffer": "",
    "watch": "-n -q --interval --equexit",
    "winpty": "",
    "xargs": "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
    "xvfb-run": "-e -f -n -s --server-num --server-args",
}
_ONE_OPERAND_FIRST = ("flock", "gtimeout", "taskset", "timeout")
_LOOK_UP_OPTIONS = {"command": ("-v", "-V"), "sudo": ("-l", "--list", "-e", "--edit")}
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
_GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"


def program_name(word: str) -> str:
    """`npm` for `/usr/bin/npm` and for `C:\\nodejs\\NPM.CMD`."""
    name = word.replace("\\", "/").rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    return stem.lower() if stem and extension.lower() in ("exe", "cmd", "bat", "ps1") else name


def read_options(
    arguments: Words, valued: str, *, anywhere: bool = False
) -> tuple[list[tuple[str, str]], Words]:
    """Options with their values, and operands. `valued` lists the options that take a value."""
    takes_value = valued.split()
    options: list[tuple[str, str]] = []
    operands = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            break
        if not argument.startswith("-"):
            operands.append(argument)
            if not anywhere:
                break
        elif argument.startswith("--"):
            name, equals, value = argument.partition("=")
            options.append((name, next(rest, "") if name in takes_value and not equals else value))
        else:
            for end, letter in enumerate(argument[1:], start=2):
                if f"-{letter}" in takes_value:
                    options.append((f"-{letter}", argument[end:] or next(rest, "")))
                    break
                options.append((f"-{letter}", ""))
    return options, (*operands, *rest)


def plain_spelling(words: Words) -> Words:
    """The command by its program's name, and without git's global options."""
    name = program_name(words[0])
    return (name, *(read_options(words[1:], _GIT_OPTIONS)[1] if name == "git" else words[1:]))


def folder_changes(words: Words) -> list[str]:
    """The folders that a program enters before it does its work."""
    name = program_name(words[0])
    changing = {"git": ("-C",), "env": ("-C", "--chdir"), "sudo": ("-D", "--chdir")}.get(name)
    if not changing:
        return []
    options, _ = read_options(words[1:], _WRAPPERS.get(name, _GIT_OPTIONS))
    return [value for option, value in options if option in changing]


def wrapped_command(words: Words) -> Words:
    """The end of a wrapper's words that it runs as a command; empty if there is none."""
    name = program_name(words[0])
    if name not in _WRAPPERS:
        return ()
    options, operands = read_options(words[1:], _WRAPPERS[name])
    if any(option in _LOOK_UP_OPTIONS.get(name, ()) for option, _ in options):
        return ()
    start = int(name in _ONE_OPERAND_FIRST)
    while start < len(operands) and _is_assignment(operands[start]):
        start += 1
    return operands[start:]


def inner_commands(words: Words) -> list[Words]:
    if program_name(words[0]) != "find":
        return [wrapped] if (wrapped := wrapped_command(words)) else []
    commands = []
    start = 0
    for index, word in enumerate((*words, ";")):
        if not start and word in ("-exec", "-execdir", "-ok", "-okdir"):
            start = index + 1
        elif start and (word == ";" or (word == "+" and words[index - 1] == "{}")):
            commands.append(words[start:index])
            start = 0
    return [command for command in commands if command]


def inner_script(words: Words, stdin: str) -> str:
    """The text that a command has a shell run; empty if there is none."""
    name, arguments = program_name(words[0]), words[1:]
    if name == "eval":
        return " ".join(arguments)
    if name == "watch":
        wrapped = wrapped_command(words)
        return wrapped[0] if len(wrapped) == 1 else ""
    if name in _SHELLS:
        arguments = tuple("-o" if word == "+o" else word for word in arguments)
        options, operands = read_options(arguments, "-o -O --rcfile --init-file")
        given = dict(options)
        if "-n" in given:
            return ""
        if "-c" in given:
            return operands[0] if operands else ""
        return stdin if "-s" in given or not operands else ""
    if name in ("su", "flock"):
        given = dict(read_options(arguments, "-c --command", anywhere=True)[0])
        is_own = name == "su" or wrapped_command(words)[:1] in (("-c",), ("--command",))
        return given.get("-c", given.get("--command", "")) if is_own else ""
    if name == "env":
        given = dict(read_options(arguments, _WRAPPERS[name])[0])
        return given.get("-S", given.get("--split-string", ""))
    if name.lower() in ("cmd", "pwsh", "powershell"):
        for index, argument in enumerate(arguments):
            if argument.lower() in ("/c", "//c", "/k", "-c", "-command"):
                # On Windows a backslash separates folders and escapes nothing.
                return " ".join(arguments[index + 1 :]).replace("\\", "\\\\")
    return ""


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()
