"""A board's settings, periods, rankings and sort key. Nothing here does any I/O."""
