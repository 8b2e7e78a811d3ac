"""One small interface to a language model, with Gemini and the Claude CLI behind it."""

from brain.llm.interface import Llm, LlmError, LlmQuotaError, LlmUnavailableError

__all__ = ["Llm", "LlmError", "LlmQuotaError", "LlmUnavailableError"]
