"""For each released module, where its names are today: `MODULE`, or `MODULE:NEW_NAME`.

`*` stands for all of a module's other names.
"""

from brain.compat.moved import guards, hosts, plumbing, use_cases

MOVED: dict[str, dict[str, str]] = {}
for _area in (guards, hosts, plumbing, use_cases):
    for _module, _places in _area.MOVED.items():
        MOVED.setdefault(_module, {}).update(_places)
