"""Decides whether a call to AWS is allowed by a policy, for the few services that the functions use."""

import re
from fnmatch import fnmatchcase

_IAM_ACTIONS = {
    "sqs:SendMessageBatch": "sqs:SendMessage",
    "sqs:DeleteMessageBatch": "sqs:DeleteMessage",
    "sqs:ChangeMessageVisibilityBatch": "sqs:ChangeMessageVisibility",
    "s3:DeleteObjects": "s3:DeleteObject",
    "s3:ListObjectsV2": "s3:ListBucket",
    "sns:PublishBatch": "sns:Publish",
}
_ACCOUNT = {
    "AWS::Partition": "aws",
    "AWS::Region": "region",
    "AWS::AccountId": "account",
    "WebsocketAPI": "api",
    "LedgerBucket.Arn": "LedgerBucket",
}


def requests_of(service, operation, parameters):
    """The pairs of action and resource that IAM would be asked about. A secret is named by its logical id."""
    action = _IAM_ACTIONS.get(f"{service}:{operation}", f"{service}:{operation}")
    if operation == "TransactWriteItems":  # IAM is asked about each part, and not about the transaction.
        parts = (part for write in parameters["TransactItems"] for part in write.items())
        return [(f"{service}:{kind}Item", _arn(service, f"table/{own['TableName']}")) for kind, own in parts]
    if service == "dynamodb":
        index = f"/index/{parameters['IndexName']}" if "IndexName" in parameters else ""
        tables = parameters.get("RequestItems") or [parameters.get("TableName")]
        return [(action, _arn(service, f"table/{table}{index}")) for table in tables]
    if service == "s3":
        return [(action, "LedgerBucket" if action == "s3:ListBucket" else "LedgerBucket/key")]
    if service == "sqs":
        return [(action, _arn(service, parameters.get("QueueUrl", "").rpartition("/")[2]))]
    if service == "sns":
        return [(action, _arn(service, parameters.get("TopicArn", "").rpartition(":")[2]))]
    if service == "secretsmanager":
        return [(action, parameters.get("SecretId"))]
    if service == "apigatewaymanagementapi":
        return [("execute-api:ManageConnections", _arn("execute-api", "api/stage/POST/@connections/id"))]
    return [(action, "*")]


def allows(statements, stack_name, action, resource):
    effects = {
        statement["Effect"]
        for statement in statements
        if action in statement["Action"]
        and any(fnmatchcase(resource, _resolved(pattern, stack_name)) for pattern in statement["Resource"])
    }
    return effects == {"Allow"}


def _arn(service, path):
    return f"arn:aws:{service}:region:account:{path}"


def _resolved(value, stack_name):
    if isinstance(value, str):
        return value
    if "Fn::GetAtt" in value:
        return value["Fn::GetAtt"][0]
    names = {**_ACCOUNT, "AWS::StackName": stack_name}
    return re.sub(r"\$\{(.+?)\}", lambda found: names[found[1]], value["Fn::Sub"])
