"""The entry points for HTTP (`routes/`) and WebSockets (`sockets.py`)."""
