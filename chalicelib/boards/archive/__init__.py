"""Closing periods, and the archives that they leave.

    a board     wait for queued scores → seal → close each ranking → read from archives → free Redis
    a ranking   archive → check the winners against the ledger → fix the list → grant → announce

Start with `closing.py`, then `ranking_closing.py`. Each step does its work under new names and then moves
one record on by compare-and-set, so any step may run twice, at once or after a crash.
"""
