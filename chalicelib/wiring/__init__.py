"""The only code that builds objects and hands features their stores."""
