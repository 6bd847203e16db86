"""One module per group of commands. Each defines `commands`, and is mounted by being here."""
