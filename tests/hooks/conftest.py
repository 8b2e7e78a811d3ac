import pytest

from brain.memory.model import Memory


@pytest.fixture
def shop(brain, project):
    """A project with a rule, a setting, a note on a file and the fix for an error."""
    for memory in [
        Memory("use-pnpm", "Install packages with pnpm", "❌ npm install\n✅ pnpm install", "dont"),
        Memory("dev-port", "The dev server's port", "4100", "config"),
        Memory("retries", "Payment retries must be idempotent", "See src/pay.py.", "decision"),
        Memory("stale-lock", "Fix for EADDRINUSE address already in use", "Kill the old watcher."),
        Memory("配備", "ステージングへのデプロイ手順", "設定は必須 → ✅"),
    ]:
        brain.create(memory)
    return project
