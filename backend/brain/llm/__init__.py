"""One small interface to a language model, with one module for each provider."""

from brain.llm.interface import Llm, LlmError, LlmQuotaError, LlmUnavailableError

__all__ = ["Llm", "LlmError", "LlmQuotaError", "LlmUnavailableError"]
