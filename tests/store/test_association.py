from brain.memory.model import Memory


def tree(related):
    return {node.memory.name: tree(node.related) for node in related}


def test_links_are_followed_both_ways_without_repeats(brain):
    brain.create(Memory("deploy", "Shipping", "First [[Migrate DB]], else [[rollback]]."))
    brain.create(Memory("migrate-db", "Schema", "Take a [[backup]]; see [[rollback]]."))
    brain.create(Memory("rollback", "Undoing", "Never [[deploy]] twice."))
    brain.create(Memory("backup", "Snapshots", "[[missing]]"))
    brain.create(Memory("lunch", "Noodles on Fridays"))

    deploy = brain.get("deploy")
    assert tree(brain.related(deploy, 2)) == {"migrate-db": {"backup": {}}, "rollback": {}}
    assert tree(brain.related(deploy, 1)) == {"migrate-db": {}, "rollback": {}}
    assert brain.related(deploy, 0) == []
    assert tree(brain.related(brain.get("backup"), 1)) == {"migrate-db": {}}


def test_meaning_finds_and_relates_memories(real_model, brain):
    brain.create(Memory("a", "Each vehicle is inspected before it leaves the depot"))
    brain.create(Memory("b", "Postgres migrations run before the deploy of the database schema"))
    brain.create(Memory("c", "Roll back a failed database migration in Postgres"))
    assert [match.memory.name for match in brain.search("truck")] == ["a"]
    assert tree(brain.related(brain.get("b"))) == {"c": {}}


def test_only_code_identifiers_are_mentions(brain):
    brain.create(Memory("a", "Keep retry_payment idempotent", "`Ledger` and `sync()` retry it."))
    words = ("retry_payment", "Ledger", "sync", "retry")
    found = [word for word in words if brain.catalog.looking_up("mention", word)]
    assert found == ["retry_payment", "Ledger", "sync"]
