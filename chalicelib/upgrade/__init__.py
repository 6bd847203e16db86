"""Takes over the work that release 0.1.0 left waiting. It had no `tasks` table, and walked every board instead."""
