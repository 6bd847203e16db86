"""The CloudWatch metrics of one stack, as the alarms and the dashboard name them."""

from dataclasses import dataclass

from chalicelib.backends.queues import DEAD_LETTER_SUFFIX
from chalicelib.telemetry import NAMESPACE
from infra.aws.cfn import PREFIX

_STACK = "${AWS::StackName}"


@dataclass(frozen=True)
class Metric:
    namespace: str
    name: str
    statistic: str
    # Values are in `Fn::Sub` syntax.
    dimensions: dict[str, str]


def own(name: str, statistic: str = "Sum", function: str | None = None) -> Metric:
    by_function = {"function": PREFIX + function} if function else {}
    return Metric(NAMESPACE, name, statistic, {"service": _STACK, **by_function})


def of_function(function: str, name: str, statistic: str = "Sum") -> Metric:
    return Metric("AWS/Lambda", name, statistic, {"FunctionName": PREFIX + function})


def of_api(name: str, statistic: str = "Sum") -> Metric:
    return Metric("AWS/ApiGateway", name, statistic, {"ApiName": _STACK})


def backlog(queue: str) -> Metric:
    return Metric("AWS/SQS", "ApproximateNumberOfMessagesVisible", "Maximum", {"QueueName": PREFIX + queue})


def dead_letters(queue: str) -> Metric:
    return backlog(queue + DEAD_LETTER_SUFFIX)


def oldest_message(queue: str) -> Metric:
    return Metric("AWS/SQS", "ApproximateAgeOfOldestMessage", "Maximum", {"QueueName": PREFIX + queue})
