"""The systems' timers, and which of them this user has installed."""

import sys
from pathlib import Path

from brain.errors import BrainError
from brain.state.log import log_failure
from brain.state.records import Records
from brain.state.settings import Settings
from brain.tasks.schedule.timers.base import Job, Timer
from brain.tasks.schedule.timers.cron import Cron
from brain.tasks.schedule.timers.launchd import Launchd
from brain.tasks.schedule.timers.systemd import Systemd
from brain.tasks.schedule.timers.windows import Windows
from brain.wiring.launcher import Launcher

TIMERS: dict[str, Timer] = {
    timer.name: timer for timer in (Systemd(), Cron(), Launchd(), Windows())
}

_INSTALLED = "schedule timer"


def installed_timer(settings: Settings) -> Timer | None:
    return TIMERS.get(Records(settings.database).get(_INSTALLED) or "")


def usual_timer(settings: Settings) -> Timer:
    """The one in use, or else the best that this system has."""
    if timer := installed_timer(settings):
        return timer
    if native := {"darwin": "launchd", "win32": "windows"}.get(sys.platform):
        return TIMERS[native]
    return TIMERS["systemd" if Systemd().is_available() else "cron"]


def cycle_job() -> Job:
    return Job.starting(Path(Launcher.current().script))


def install(timer: Timer, settings: Settings) -> None:
    """It takes the place of a timer of any other kind."""
    earlier = installed_timer(settings)
    Launcher.current().install()
    timer.install(cycle_job())
    Records(settings.database).set(_INSTALLED, timer.name)
    if earlier and earlier is not timer:
        try:
            earlier.uninstall()
        except BrainError as error:  # Two timers do no harm: the second finds nothing due.
            log_failure(f"removing the {earlier.name} timer", error)


def uninstall(timer: Timer, settings: Settings) -> bool:
    was_there = timer.uninstall()
    if timer is installed_timer(settings):
        Records(settings.database).set(_INSTALLED, None)
    return was_there
