"""The local stack: the functions of `app.py`, run as AWS would run them."""
