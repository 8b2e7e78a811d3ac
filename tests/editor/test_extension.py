import json
import shutil

from playwright.sync_api import expect

from brain.memory.model import Memory
from brain.service import Brain
from support.environment import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "shop"
SEARCH_BOX = "Search memories"


def test_tree_search_and_hover(project, brain, open_vscode):
    shutil.copy(EXAMPLE / "payments.py", project)
    vscode = open_vscode(project)
    vscode.row("payments.py").dblclick()
    vscode.open_view("Brain")
    expect(vscode.sidebar).to_contain_text("No memories yet")
    assert not (project / ".brain").exists()

    # A save by another process, and files added by hand, appear with no refresh.
    markup = "[run](command:brain.restart) ![](https://example.invalid/a.png) <b>bold</b>"
    brain.create(Memory("markup", "Text such as $(watch) stays text", f"retry_payment {markup}"))
    expect(vscode.row("Text such as $(watch) stays text")).to_be_visible()
    shutil.copytree(EXAMPLE / "notes", brain.store.root / "knowledge", dirs_exist_ok=True)
    expect(vscode.row("Decisions")).to_have_text("Decisions2")
    vscode.row("消費税の端数は請求書ごとに切り捨てる").click()
    expect(vscode.active_tab).to_contain_text("消費税の端数.md")

    vscode.run_command("Brain: Search Memories")
    vscode.type_in_picker("stays text", SEARCH_BOX)
    expect(vscode.choices).to_have_text(["Text such as $(watch) stays text"])
    vscode.type_in_picker("Sunday", SEARCH_BOX)  # only in the body, which the list does not show
    expect(vscode.choices).to_contain_text(["The staging database"])
    vscode.choices.click()
    expect(vscode.active_tab).to_contain_text("staging-database.md")

    vscode.page.get_by_role("tab", name="payments.py").click()
    hover = vscode.hover("retry_payment")
    expect(hover).to_contain_text("Payment retries must reuse the order's idempotency key")
    expect(hover).to_contain_text(markup)
    assert sorted(hover.locator("a").all_inner_texts()) == ["idempotent-retries", "markup"]
    expect(hover.locator("img, b")).to_have_count(0)
    hover.get_by_text("idempotent-retries").click()
    expect(vscode.active_tab).to_contain_text("idempotent-retries.md")

    vscode.page.get_by_role("tab", name="payments.py").click()
    expect(vscode.hover("retry_payment")).to_contain_text("never charged twice")


def test_missing_command_then_a_backend_for_each_folder(tmp_path, open_vscode):
    folders = [tmp_path / "web [new]", tmp_path / "倉庫"]
    for folder in folders:
        folder.mkdir()
        (folder / "main.py").write_text("def ship_order(): ...\n")
        with Brain.open(folder) as brain:
            brain.create(Memory("note", f"About {folder.name}", "Call `ship_order` once."))
    workspace = tmp_path / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": str(path)} for path in folders]}))

    command = tmp_path / "brain"
    vscode = open_vscode(workspace, {"brain.path": str(command)})
    vscode.row("main.py").first.dblclick()
    vscode.open_view("Brain")
    expect(vscode.sidebar).to_contain_text("The brain command was not found")

    command.symlink_to(shutil.which("brain"))
    vscode.sidebar.get_by_role("button", name="Try Again").click()
    for folder in folders:
        expect(vscode.row(f"About {folder.name}")).to_be_visible()
    hover = vscode.hover("ship_order")
    expect(hover).to_contain_text("About web [new]")
    expect(hover).not_to_contain_text("倉庫")
