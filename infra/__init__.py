"""What runs outside the functions: deployment, the local stack and the command line."""
