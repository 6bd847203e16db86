"""The record of what admins have done."""
