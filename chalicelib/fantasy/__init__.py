"""Live fantasy scoring.

An event is appended to its match's log (`matches`) and turned into points by a rule set (`rules`). Each
contest on that match (`contests`) then ranks its locked lineups (`teams`) and publishes a snapshot
(`standings`). `scoring.py` runs those steps.
"""
