"""Imports scores from a file, and exports a ranking to one."""
