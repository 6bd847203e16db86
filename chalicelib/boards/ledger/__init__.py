"""Every submission and every decision on one, in DynamoDB. All rankings follow from it."""
