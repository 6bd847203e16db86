"""What the suites `ledger` and `recovery` are made of."""
