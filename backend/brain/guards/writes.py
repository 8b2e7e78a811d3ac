"""The paths that a command plainly changes."""

import posixpath

from brain.guards.wrappers import Words, read_options

_MAX_PATH_CHARACTERS = 1024
# Programs that change every operand, with those of their options that take a value.
_CHANGE_OPERANDS = {
    "rm": "",
    "rmdir": "",
    "shred": "-n -s --iterations --size",
    "tee": "",
    "touch": "-d -r -t --date --reference",
    "truncate": "-r -s --reference --size",
    "unlink": "",
}


def written_paths(words: Words) -> list[str]:
    """Takes a command in its plain spelling, and gives the paths as it names them."""
    name, arguments = words[0], words[1:]
    if name == "git" and arguments[:1] in (("rm",), ("mv",)):
        options, _ = read_options(arguments[1:], "", anywhere=True)
        leaves_files = any(option in ("-n", "--dry-run", "--cached") for option, _ in options)
        return [] if leaves_files else written_paths(arguments)
    if name in _CHANGE_OPERANDS:
        return list(read_options(arguments, _CHANGE_OPERANDS[name], anywhere=True)[1])
    if name in ("cp", "mv", "ln"):
        return _copied(arguments, moves=name == "mv")
    if name in ("sed", "gsed"):
        return _edited_in_place(arguments, "-e -f --expression --file")
    if name == "perl":
        return _edited_in_place(arguments, "-e -E")
    if name == "dd":
        return [argument[3:] for argument in arguments if argument.startswith("of=")]
    return []


def removed_paths(words: Words) -> list[str]:
    """Those of the written paths that vanish, with all that they hold if they are folders."""
    name, arguments = (
        (words[1], words[2:]) if words[0] == "git" and words[1:] else (words[0], words[1:])
    )
    if name not in ("rm", "mv") or not (written := written_paths(words)):
        return []
    if name == "mv":
        written = written[: -len(_copied(arguments, moves=False))]
    return [
        path.removesuffix("*") or "." if posixpath.basename(path) == "*" else path
        for path in written
    ]


def resolve(folder: str | None, path: str) -> str | None:
    """A path as seen from the script's starting folder; None if only running it would tell."""
    if not path or any(mark in path for mark in ("$", "`", "{}", ">(", "<(")):
        return None
    if not (path.startswith(("/", "~")) or path[1:3] in (":/", ":\\")):
        if folder is None:
            return None
        path = posixpath.join(folder, path)
    return posixpath.normpath(path.replace("\\", "/")) if len(path) < _MAX_PATH_CHARACTERS else None


def _copied(arguments: Words, *, moves: bool) -> list[str]:
    options, operands = read_options(arguments, "-t -S --target-directory --suffix", anywhere=True)
    given = dict(options)
    if target := given.get("-t") or given.get("--target-directory"):
        sources, is_folder = operands, True
    elif len(operands) > 1:
        sources, target = operands[:-1], operands[-1]
        is_folder = len(sources) > 1 or posixpath.basename(target) in ("", ".", "..")
    else:
        return []
    targets = [target]
    if is_folder and len(target) < _MAX_PATH_CHARACTERS:
        targets = [posixpath.join(target, posixpath.basename(s.rstrip("/"))) for s in sources]
    return [*sources, *targets] if moves else targets


def _edited_in_place(arguments: Words, script_options: str) -> list[str]:
    # `-i.bak` is no bundle of options, and BSD's `-i ''` names no file.
    arguments = tuple(a.partition(".")[0] if a.startswith("-") else a for a in arguments if a)
    options, operands = read_options(arguments, f"{script_options} -I -M", anywhere=True)
    given = dict(options)
    if "-i" not in given and "--in-place" not in given:
        return []
    return list(operands if given.keys() & script_options.split() else operands[1:])
