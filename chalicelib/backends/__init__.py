"""DynamoDB, Redis, SQS, SNS and the task runner. Nothing here knows any feature."""
