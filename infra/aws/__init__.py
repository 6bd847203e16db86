"""The AWS template, IAM, alarms and packaging."""
