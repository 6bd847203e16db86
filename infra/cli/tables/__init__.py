"""Reads CSV, TSV and JSON Lines files as people save them. Start at `table.open_table`.

A doubt about the whole file (its encoding, a column, the decimal mark) is a `Failure` that names the
flag which settles it, raised before the first row is handed out. A fault in one row is a `BadRow`.
"""
