"""Reading the JSON that a host writes: hook events and transcript lines."""

import json


def json_text(data: bytes) -> str:
    """Decodes as `json.loads` does, but accepts a bad byte and a repeated byte order mark.

    JSON is always Unicode. `memory.encoding.decode` would take a line with one bad byte for a
    legacy encoding, and garble the rest of it.
    """
    return data.decode(json.detect_encoding(data), "replace").lstrip("\ufeff")
