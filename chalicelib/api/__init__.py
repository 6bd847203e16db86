"""HTTP: one module per resource, with its request and reply types."""
