"""A measured figure beside its goal, as a row of a Markdown table."""

from typing import NamedTuple

HEADER = "| Measure | Figures | Result | Goal | Met |\n|---|---|---|---|---|"


class Goal(NamedTuple):
    """`form` writes a value with its unit, such as "{} times faster"."""

    bound: float
    form: str
    is_ceiling: bool

    def is_met_by(self, value: float) -> bool:
        return value <= self.bound if self.is_ceiling else value >= self.bound

    def __str__(self) -> str:
        return f"at {'most' if self.is_ceiling else 'least'} {self.form.format(f'{self.bound:g}')}"


def at_most(bound: float, form: str) -> Goal:
    return Goal(bound, form, is_ceiling=True)


def at_least(bound: float, form: str) -> Goal:
    return Goal(bound, form, is_ceiling=False)


class Row(NamedTuple):
    """`value` is None where there is no goal, or the peer that it compares with was left out."""

    measure: str
    figures: dict[str, float]
    unit: str
    value: float | None = None
    goal: Goal | None = None

    @property
    def is_missed(self) -> bool:
        return bool(self.goal and self.value is not None and not self.goal.is_met_by(self.value))

    def __str__(self) -> str:
        figures = ", ".join(
            f"{name} {_rounded(figure)} {self.unit}".strip()
            for name, figure in self.figures.items()
        )
        result = verdict = ""
        if self.goal and self.value is not None:
            result = self.goal.form.format(_rounded(self.value))
            verdict = "missed" if self.is_missed else "met"
        return f"| {self.measure} | {figures} | {result} | {self.goal or ''} | {verdict} |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
