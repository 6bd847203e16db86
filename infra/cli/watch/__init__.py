"""What `rankline watch` follows, and how it draws it."""
