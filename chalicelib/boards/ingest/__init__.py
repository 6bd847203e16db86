"""Taking scores in: validate, enqueue, then fan out to the ledger and the rankings."""
