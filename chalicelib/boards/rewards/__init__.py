"""Rewards: the rules that a board sets, and what players are granted and claim."""
