"""The only code that builds objects and connects features. Entry points get them from `Services`."""
