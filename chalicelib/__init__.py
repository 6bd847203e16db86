"""Everything that the Lambda functions run. `docs/internals/architecture.md` is the map."""

__version__ = "0.2.0"
