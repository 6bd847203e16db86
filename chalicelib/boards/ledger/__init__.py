"""Every submission and every decision on one. All rankings follow from it. See docs/internals/ledger.md.

service.py      appends submissions, and reads players' histories from wherever their parts are
flush.py        moves segments from DynamoDB into a run in S3
planning.py     decides which runs to merge, checkpoint or rewrite
compaction.py   carries that out, and merging.py writes the files
sweep.py        deletes the objects that are no longer needed
"""
