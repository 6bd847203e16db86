"""What `rankline demo` plays: generated players on three boards, and simulated cricket matches."""
