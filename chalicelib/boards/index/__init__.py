"""Rankings in Redis.

service.py        reads them, through store/reader.py
store/writer.py   writes them
recompute.py      repairs one player from the ledger, and rebuild.py a whole board
health.py         notices lost data, and verify.py compares Redis with the ledger
"""
