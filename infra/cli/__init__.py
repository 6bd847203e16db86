"""The `rankline` command."""
