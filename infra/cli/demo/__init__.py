"""The data for `rankline demo`: generated players on three boards, and simulated cricket matches."""
