"""`brain schedule install`, `status` and `uninstall`, with stand-ins for the system's programs."""

import subprocess

import pytest

from brain.errors import BrainError
from brain.state.paths import data_folder
from brain.tasks.schedule import timers
from brain.tasks.schedule.status import check_schedule
from support.commands import git, run, run_json

THEIRS = b"MAILTO=me\r\n# caf\xe9\n\n5 4 * * * backup # brain-schedule\n"
RECORDING = 'echo "$@" >> "$HOME/calls"'


def test_a_crontab_gains_one_line_that_works_and_loses_it_again(shop, home, queue, settings):
    table = home / "crontab"
    table.write_bytes(THEIRS)
    secret = {"SLACK_WEBHOOK_URL": "https://hooks.example.invalid/made-up"}
    installed = run("schedule", "install", env=secret)
    assert f"Tasks may now run in {shop}" in installed.stdout
    assert "run `brain config set slack_webhook_url`" in installed.stderr
    timers.install(timers.TIMERS["cron"], settings)
    (ours,) = table.read_bytes().removeprefix(THEIRS).decode().splitlines()
    assert "made-up" not in ours

    settings.choose("schedule", "every-5h")
    subprocess.run(["/bin/sh", "-c", ours.split(" ", 5)[5]], env={"HOME": home}, check=True)
    status = run_json("schedule", "status")
    assert (status["installed"], status["scheduler"]) == (True, "cron")
    assert (status["projects"], status["last_cycle"]["result"]) == ([str(shop)], "no task ran")
    assert "not due before" in status["waiting_because"]

    assert "Removed" in run("schedule", "uninstall").stdout
    assert table.read_bytes() == THEIRS
    assert check_schedule() == []


def test_a_dry_run_changes_nothing(shop, home):
    before = sorted(home.rglob("*"))
    printed = run("schedule", "install", "--dry-run", "--scheduler", "systemd").stdout
    assert "OnCalendar=" in printed
    assert sorted(home.rglob("*")) == before


def test_a_crontab_that_cannot_be_read_is_not_replaced(shop, home, stub, queue):
    stub("crontab", f'{RECORDING}; echo "not allowed to use this program" >&2; exit 1')
    assert "not allowed" in run("schedule", "install", status=1).stderr
    assert (home / "calls").read_text() == "-l\n"
    assert not queue.projects.at(shop).is_allowed


@pytest.mark.parametrize(
    ("name", "program", "starting", "stopping"),
    [
        ("systemd", "systemctl", "--user enable --now", "--user disable --now"),
        ("launchd", "launchctl", "bootstrap gui/", "bootout gui/"),
        ("windows", "schtasks", "/Create /F", "/Delete /F"),
    ],
)
def test_a_timer_replaces_another_kind(home, stub, settings, name, program, starting, stopping):
    timer = timers.TIMERS[name]
    places = [home / place for place in timer.units(timers.cycle_job())]
    timers.install(timers.usual_timer(settings), settings)
    with pytest.raises(BrainError, match="not running"):
        timers.install(timer, settings)
    assert not any(place.exists() for place in places)
    assert timers.installed_timer(settings).is_active()

    stub(program, RECORDING)
    timers.install(timer, settings)
    assert all(place.exists() for place in places)
    assert starting in (home / "calls").read_text()
    assert (home / "crontab").read_text() == ""

    (home / "calls").unlink()
    assert timers.uninstall(timers.usual_timer(settings), settings)
    assert stopping in (home / "calls").read_text()
    assert not any(place.exists() for place in places)


def test_launchd_is_given_time_to_let_go_of_the_old_agent(home, stub, settings):
    refusing_twice = """case $1 in bootstrap)
        echo >> "$HOME/tries"; [ $(wc -l < "$HOME/tries") -gt 2 ] || exit 5; touch "$HOME/loaded"
    esac"""
    stub("launchctl", refusing_twice)
    timers.install(timers.TIMERS["launchd"], settings)
    assert (home / "loaded").exists()


def test_doctor_gives_the_exit_status_that_windows_loses(stub, settings):
    stub("schtasks", RECORDING)
    timers.install(timers.TIMERS["windows"], settings)
    status = data_folder() / "bin" / "brain-schedule.status"
    for written, is_reported in ((b"0\r\n", False), (b"9009\r\n", True)):
        status.write_bytes(written)
        assert any("ended with status" in each.detail for each in check_schedule()) == is_reported
    timers.uninstall(timers.TIMERS["windows"], settings)
    assert not status.exists()


def test_doctor_notices_a_timer_that_was_switched_off(home, settings):
    timers.install(timers.TIMERS["cron"], settings)
    assert check_schedule()[0].level == "ok"
    (home / "crontab").write_text("#" + (home / "crontab").read_text())
    assert check_schedule()[0][:3] == (
        "failed",
        "schedule",
        "the cron timer was removed or stopped",
    )


def test_the_timer_goes_with_its_last_project(shop, tmp_path, home, queue, settings):
    git(tmp_path, "init", "blog")
    timers.install(timers.TIMERS["cron"], settings)
    for folder in (shop, tmp_path / "blog"):
        queue.projects.allow(folder)
    assert "stays for your other projects" in run("uninstall").stdout
    assert not queue.projects.at(shop).is_allowed
    run("uninstall", cwd=tmp_path / "blog")
    assert (home / "crontab").read_text() == ""
