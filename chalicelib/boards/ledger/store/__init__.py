"""Where the ledger keeps things: the `ledger` table and the bucket."""
