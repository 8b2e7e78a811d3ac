from brain.memory.model import Memory


def test_a_slip_and_each_broken_link_are_marked_where_they_stand(brain, project, editor):
    brain.create(Memory("setup", "How to set up"))
    note = "---\ngaurd: x\n---\n``[[gone]]`` [[setup]] ![[a.png]]\n![[gone]]\n[[web/setup]]\n"
    editor.open(note, project / ".brain/knowledge/new.md")
    found = [(d["range"]["start"], d["message"]) for d in editor.diagnostics()]
    assert [(start["line"], start["character"], message) for start, message in found] == [
        (1, 0, "`gaurd` has no effect. Did you mean `guard`?"),
        (4, 3, "No memory is named gone."),
        (5, 2, "No memory is named web/setup."),
    ]
