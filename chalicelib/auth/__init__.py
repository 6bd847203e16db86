"""Who is calling: API keys and players' tokens."""
