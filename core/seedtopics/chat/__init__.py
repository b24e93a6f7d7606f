"""The analyst's own chat model, behind any OpenAI-compatible server (see docs/chat-model.md)."""
