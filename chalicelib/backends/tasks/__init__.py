"""The task runner: the one way to make work happen later.

    service.py   `Tasks` stores a task in DynamoDB, and sends a message when it is due
    runner.py    `TaskRunner` receives the message, takes a lease and calls the task's handler

A task may run twice, late or at the same time as a copy of itself, so every handler is idempotent.
"""
