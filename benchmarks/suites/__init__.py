"""One module per topic. Each defines `run(report)`."""
