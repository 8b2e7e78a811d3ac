from brain.memory.model import Memory


def test_search(brain, editor):
    brain.create(Memory("deploy", "Deploy on Tuesdays"))
    brain.create(Memory("消費税", "消費税の端数は切り捨てる"))

    def found(query):
        return {row["name"] for row in editor.request("brain/search", query=query)}

    assert found("deploying") == {"deploy"}
    assert found('"deploy:(') == {"deploy"}
    assert found("端数") == {"消費税"}
    assert found("zeppelin") == set()
    assert found(" ") == {"deploy", "消費税"}
