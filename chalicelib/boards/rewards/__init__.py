"""The rewards that players are granted and claim. A board's reward rules are in `boards/model/rewards.py`."""
