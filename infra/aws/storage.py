"""The tables, queues and topic of `resources.py` as CloudFormation, and the generated secrets."""

from chalicelib.backends.dynamodb import EXPIRY_ATTRIBUTE
from chalicelib.backends.queues import DEAD_LETTER_SUFFIX
from infra.aws.cfn import RETAINED, Json, attribute, named, output, resource
from infra.aws.resources import QUEUES, RETENTION_SECONDS, TABLES, TOPIC, QueueSpec, TableSpec

SECRETS = {
    "AdminKey": "The API key with the admin role that cannot be revoked",
    "TokenSecret": "Signs the tokens that Rankline mints",
    "RedisPassword": "Valkey's AUTH token",
}


def storage() -> Json:
    resources = {f"{table.name.title()}Table": _table(table) for table in TABLES}
    for queue in QUEUES:
        resources |= _queue_with_dead_letters(queue)
    resources |= {name: _secret(description) for name, description in SECRETS.items()}
    resources["EventsTopic"] = resource("SNS::Topic", {"TopicName": named(TOPIC)})
    outputs = {
        "AdminKeySecret": output("The secret that holds the admin key", attribute("AdminKey", "Id")),
        "EventsTopicArn": output("Subscribe here to outbound events", attribute("EventsTopic", "TopicArn")),
    }
    return {"Resources": resources, "Outputs": outputs}


def queue_id(name: str) -> str:
    return f"{name.title()}Queue"


def _table(table: TableSpec) -> Json:
    properties = {
        "TableName": named(table.name),
        **table.properties(),
        "TimeToLiveSpecification": {"Enabled": True, "AttributeName": EXPIRY_ATTRIBUTE},
        "PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True},
    }
    return resource("DynamoDB::Table", properties, **RETAINED)


def _queue_with_dead_letters(queue: QueueSpec) -> Json:
    shared = {"MessageRetentionPeriod": RETENTION_SECONDS, "SqsManagedSseEnabled": True}
    dead_id = f"{queue.name.title()}DeadLetters"
    live = {
        "QueueName": named(queue.name),
        "VisibilityTimeout": queue.visibility_timeout,
        "RedrivePolicy": {
            "deadLetterTargetArn": attribute(dead_id, "Arn"),
            "maxReceiveCount": queue.max_receives,
        },
    }
    dead = {"QueueName": named(queue.name + DEAD_LETTER_SUFFIX)}
    return {
        queue_id(queue.name): resource("SQS::Queue", live | shared),
        dead_id: resource("SQS::Queue", dead | shared),
    }


def _secret(description: str) -> Json:
    # Letters and digits are safe in a header, in a URL and as an ElastiCache AUTH token.
    generated = {"PasswordLength": 48, "ExcludePunctuation": True}
    return resource("SecretsManager::Secret", {"Description": description, "GenerateSecretString": generated})
