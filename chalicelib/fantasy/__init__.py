"""Live fantasy scoring: rules give points, matches give stats, contests hold teams, standings rank them."""
