"""Deploys a package as a CloudFormation stack, by way of a change set that can be read before it is applied."""

import hashlib
import json
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError

from infra.aws.cfn import Json
from infra.aws.template import function_properties

# A stack in these states failed to be created, and can only be deleted.
_FAILED_CREATION = ("ROLLBACK_COMPLETE", "ROLLBACK_FAILED", "CREATE_FAILED")
_NOTHING_TO_DO = ("didn't contain changes", "No updates are to be performed")
_HOLDS_DATA = (
    "AWS::DynamoDB::Table",
    "AWS::S3::Bucket",
    "AWS::SQS::Queue",
    "AWS::ElastiCache::ReplicationGroup",
)
_LONGEST_PAUSE = 5.0


class DeploymentFailed(Exception):
    pass


@dataclass(frozen=True)
class Change:
    action: str
    resource: str
    kind: str
    # "True", "False" or "Conditional", for a resource that is modified.
    replacement: str | None

    @property
    def may_lose_data(self) -> bool:
        return self.kind in _HOLDS_DATA and (
            self.action == "Remove" or self.replacement in ("True", "Conditional")
        )


@dataclass(frozen=True)
class Plan:
    change_set: str
    changes: list[Change]


class Stack:
    def __init__(self, stage: str, client: Callable[[str], Any]) -> None:
        self.name = f"rankline-{stage}"
        self._client = client
        self._cloudformation = client("cloudformation")
        self.region: str = self._cloudformation.meta.region_name
        self.account: str = client("sts").get_caller_identity()["Account"]

    def plan(
        self, template: Json, zip_path: Path, parameters: Mapping[str, str], bucket: str | None
    ) -> Plan | None:
        """Uploads, and creates the change set. `None` if nothing would change."""
        deployed = self._deployed()
        bucket = bucket or self._own_bucket()
        code = {"Bucket": bucket, "Key": self._upload(bucket, zip_path.read_bytes(), ".zip")}
        for function in function_properties(template):
            function["CodeUri"] = code
        template_key = self._upload(bucket, json.dumps(template, separators=(",", ":")).encode(), ".json")
        earlier = {given["ParameterKey"] for given in (deployed or {}).get("Parameters", ())}
        kept = sorted(earlier & template["Parameters"].keys() - parameters.keys())
        change_set = self._cloudformation.create_change_set(
            StackName=self.name,
            ChangeSetName=f"rankline-{uuid.uuid4().hex}",
            ChangeSetType="UPDATE" if deployed else "CREATE",
            TemplateURL=f"{self._client('s3').meta.endpoint_url}/{bucket}/{template_key}",
            Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
            Parameters=[
                *({"ParameterKey": name, "ParameterValue": value} for name, value in parameters.items()),
                *({"ParameterKey": name, "UsePreviousValue": True} for name in kept),
            ],
        )["Id"]
        if self._has_changes(change_set):
            return Plan(change_set, self._changes(change_set))
        self._cloudformation.delete_change_set(ChangeSetName=change_set)
        return None

    def discard(self, plan: Plan) -> None:
        self._cloudformation.delete_change_set(ChangeSetName=plan.change_set)

    def apply(self, plan: Plan) -> Iterator[Json]:
        """Yields the stack's events as they happen, and raises with the first cause if it fails."""
        last_seen = next(self._events_after(None), {}).get("EventId")
        # If the first deployment fails, delete its empty tables: their names would block the next attempt.
        self._cloudformation.execute_change_set(ChangeSetName=plan.change_set, RetainExceptOnCreate=True)
        causes, status = [], ""
        for _ in _poll_with_backoff():
            for event in reversed(list(self._events_after(last_seen))):
                last_seen = event["EventId"]
                if event["ResourceStatus"].endswith("FAILED"):
                    causes.append(f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}")
                if event["LogicalResourceId"] == self.name:
                    status = event["ResourceStatus"]
                yield event
            if status and not status.endswith("IN_PROGRESS"):
                break
        if status not in ("CREATE_COMPLETE", "UPDATE_COMPLETE"):
            raise DeploymentFailed(" ".join([f"{self.name} ended as {status}.", *causes[:1]]))

    def outputs(self) -> dict[str, str]:
        outputs = (self._describe() or {}).get("Outputs")
        if not outputs:
            raise DeploymentFailed(f"{self.name} is not deployed in account {self.account}, {self.region}")
        return {output["OutputKey"]: output["OutputValue"] for output in outputs}

    def admin_key(self) -> str:
        secret = self._client("secretsmanager").get_secret_value(SecretId=self.outputs()["AdminKeySecret"])
        return str(secret["SecretString"])

    def _describe(self) -> Json | None:
        try:
            stack: Json = self._cloudformation.describe_stacks(StackName=self.name)["Stacks"][0]
        except ClientError as error:
            if "does not exist" in str(error):
                return None
            raise
        return stack

    def _deployed(self) -> Json | None:
        """The stack, if there is one to update."""
        stack = self._describe()
        if stack is None or stack["StackStatus"] in ("REVIEW_IN_PROGRESS", "DELETE_COMPLETE"):
            return None
        if stack["StackStatus"] in _FAILED_CREATION:
            delete = f"aws cloudformation delete-stack --stack-name {self.name} --region {self.region}"
            raise DeploymentFailed(f"The first deployment of {self.name} failed. Remove it with `{delete}`")
        if stack["StackStatus"].endswith("IN_PROGRESS"):
            raise DeploymentFailed(f"{self.name} is {stack['StackStatus']}; wait for that to end")
        return stack

    def _own_bucket(self) -> str:
        s3, bucket = self._client("s3"), f"rankline-{self.account}-{self.region}"
        if not _exists(s3.head_bucket, Bucket=bucket, ExpectedBucketOwner=self.account):
            place = {"CreateBucketConfiguration": {"LocationConstraint": self.region}}
            s3.create_bucket(Bucket=bucket, **({} if self.region == "us-east-1" else place))
        return bucket

    def _upload(self, bucket: str, content: bytes, suffix: str) -> str:
        """Named by content, so that a rollback finds the earlier code and a repeat uploads nothing."""
        s3, key = self._client("s3"), f"rankline/{hashlib.sha256(content).hexdigest()}{suffix}"
        # Bucket names are global, so someone else may own this one. Never upload to theirs, or deploy from it.
        place = {"Bucket": bucket, "Key": key, "ExpectedBucketOwner": self.account}
        if not _exists(s3.head_object, **place):
            s3.put_object(Body=content, **place)
        return key

    def _has_changes(self, change_set: str) -> bool:
        """Waits for the change set. CloudFormation reports an empty one as a failure."""
        for _ in _poll_with_backoff():
            described = self._cloudformation.describe_change_set(ChangeSetName=change_set)
            if described["Status"] in ("CREATE_COMPLETE", "FAILED"):
                break
        reason = described.get("StatusReason", "")
        if described["Status"] == "FAILED" and not any(phrase in reason for phrase in _NOTHING_TO_DO):
            raise DeploymentFailed(f"CloudFormation refused the template: {reason}")
        return bool(described["Status"] == "CREATE_COMPLETE")

    def _changes(self, change_set: str) -> list[Change]:
        pages = self._cloudformation.get_paginator("describe_change_set").paginate(ChangeSetName=change_set)
        fields = "Changes[].ResourceChange.[Action, LogicalResourceId, ResourceType, Replacement]"
        return [Change(*values) for values in pages.search(fields) if values]

    def _events_after(self, event_id: str | None) -> Iterator[Json]:
        """Newest first."""
        for page in self._cloudformation.get_paginator("describe_stack_events").paginate(StackName=self.name):
            for event in page["StackEvents"]:
                if event["EventId"] == event_id:
                    return
                yield event


def _exists(head: Callable[..., object], **request: str) -> bool:
    try:
        head(**request)
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
            return False
        raise
    return True


def _poll_with_backoff() -> Iterator[None]:
    """Yields for ever, at growing intervals. CloudFormation has its own timeouts."""
    pause = 0.2
    while True:
        yield
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
