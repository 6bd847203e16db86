"""Teams: one item each while a contest is open, and a matrix of lineups once it is locked."""
