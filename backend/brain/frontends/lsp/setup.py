"""`brain init`, `doctor`, `config` and `context`, for the extension."""

import os

from pygls.exceptions import JsonRpcInvalidParams

from brain.api import setting_up
from brain.api.core import Brain
from brain.api.finding import current_briefing
from brain.frontends.lsp.open_files import answer_after_saving
from brain.frontends.lsp.protocol import Json, text_parameter
from brain.frontends.lsp.session import Session
from brain.importers.batch import ImportReport
from brain.importers.recovery import recover
from brain.importers.rules.finding import summarize
from brain.importers.rules.saving import not_yet_imported
from brain.learn.consent import WHAT_IS_SENT
from brain.llm.registry import providers
from brain.recall.briefing import budget_of
from brain.recall.frame import length
from brain.state.options import OPTIONS, option_named
from brain.tasks.schedule.status import check_schedule
from brain.wiring import (
    HOSTS,
    detect_hosts,
    hosts_named,
    hosts_wired_for_user,
    wire_user,
    wire_where_needed,
    wired_hosts,
)
from brain.workspace import Workspace


def register(session: Session) -> None:
    session.answer_at_once("agents", agents)
    session.answer("setUp", set_up, announces=True)
    answer_after_saving(session, "importRules", import_rule_files)
    session.answer("doctor", doctor)
    session.answer("briefing", briefing_with_size)
    session.answer_at_once("settings", settings)
    session.answer("changeSetting", change_setting, announces=True)


def agents(workspace: Workspace, _params: object) -> list[Json]:
    everywhere = hosts_wired_for_user()
    found = [*detect_hosts(), *wired_hosts(workspace), *everywhere]
    return [
        {"name": h.name, "title": h.title, "found": h in found, "everywhere": h in everywhere}
        for h in HOSTS.values()
    ]


def set_up(brain: Brain, params: object) -> Json:
    names = getattr(params, "agents", None)
    if not isinstance(names, list):
        raise JsonRpcInvalidParams("agents must be a list")
    hosts = hosts_named(map(str, names))
    recover(brain)
    setting_up.create_store(brain)
    if getattr(params, "everywhere", False) is True:
        changes, next_steps = wire_user(hosts)
    else:
        changes, next_steps = wire_where_needed(brain.workspace, hosts)
    return {
        "skipped": [f"{c.path}: {c.note}" for c in changes if c.action in ("skipped", "left")],
        "nextSteps": [f"{title}: {step}" for title, step in next_steps.items()],
        "ruleFiles": summarize(not_yet_imported(brain)),
    }


def import_rule_files(brain: Brain, _params: object) -> Json:
    report = setting_up.import_rule_files(brain) or ImportReport()
    return {
        "imported": len(report.created) + len(report.updated),
        "toReview": sum(memory.status == "inbox" for memory in report.created),
        "problems": [str(problem) for problem in report.problems],
    }


def doctor(brain: Brain, _params: object) -> list[Json]:
    findings = [*setting_up.check_set_up(brain), *check_schedule()]
    return [finding._asdict() for finding in findings]


def briefing_with_size(brain: Brain, _params: object) -> Json:
    text, _, omitted = current_briefing(brain)
    budget = budget_of(brain.workspace)
    return {"text": text, "size": length(text), "budget": budget, "omitted": omitted}


def settings(workspace: Workspace, _params: object) -> Json:
    described = []
    for key, option in OPTIONS.items():
        value = workspace.settings.text(key)
        is_overridden = bool(os.environ.get(option.variable, "").strip())
        described.append(
            {
                "key": key,
                "meaning": option.meaning,
                "value": "" if option.secret else value,
                "isSet": bool(value),
                "secret": option.secret,
                "choices": list(option.choices),
                "overriddenBy": option.variable if is_overridden else "",
            }
        )
    llms = [
        {
            "name": name,
            "title": provider.title,
            "destination": provider.destination,
            "keySetting": provider.api_key.key if provider.api_key else "",
            "serverSettings": [provider.address.key, provider.model.key]
            if provider.address
            else [],
        }
        for name, provider in providers().items()
    ]
    return {"settings": described, "llms": llms, "whatIsSent": WHAT_IS_SENT}


def change_setting(brain: Brain, params: object) -> None:
    """An empty value restores the default."""
    key = option_named(text_parameter(params, "key"))[0]
    brain.workspace.settings.choose(key, text_parameter(params, "value") or None)
