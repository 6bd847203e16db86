"""What belongs to a player across boards."""
