"""The comment that waives a guard for one line."""

import re

_WAIVER = "brain:allow"
_COMMENTS = {
    "# {}": "py pyi rb sh bash zsh yml yaml toml tf r pl ex exs ps1 nix conf dockerfile makefile",
    "// {}": "js jsx mjs cjs ts tsx mts go rs java kt swift c h cc cpp hpp cs php dart scala scss",
    "-- {}": "sql lua hs elm",
    "/* {} */": "css less",
    "<!-- {} -->": "html xml md vue svelte",
}


def is_waived(line: str, name: str) -> bool:
    """Whether the line has a bare waiver, or one that names this memory."""
    _, waiver, names = line.partition(_WAIVER)
    names = re.sub(r"\s(--|—)\s.*|\*/.*|-->.*|[%#]}.*", "", names).strip()
    return bool(waiver) and (not names or name in re.split(r"\s*,\s*", names) + names.split())


def waiver_for(path: str, line: str, name: str) -> str | None:
    """`line` with a waiver for this memory. None where we know of no comment for the file."""
    if _WAIVER in line:
        return line.replace(_WAIVER, f"{_WAIVER} {name},", 1)
    extension = re.split("[./]", path.lower())[-1]
    style = next((style for style, known in _COMMENTS.items() if extension in known.split()), None)
    # Between JSX tags, `//` would be text on the page.
    if extension in ("jsx", "tsx", "js") and re.fullmatch(
        r"\s*[<{].*[>}]|\s*[^<=;]*</.*>", line.rstrip()
    ):
        return _in_jsx(line.rstrip(), f"/* {_WAIVER} {name} */")
    return style and f"{line.rstrip()}  {style.format(f'{_WAIVER} {name}')}"


def _in_jsx(line: str, comment: str) -> str:
    """Inside the line's last tag or braces, where a comment is valid whatever surrounds it."""
    end = -2 if line.endswith("/>") else -1
    return f"{line[:end].rstrip()} {comment} {line[end:]}"
