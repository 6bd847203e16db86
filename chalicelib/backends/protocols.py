"""How `DirectClient` encodes a call to AWS and decodes its reply."""

from typing import Any
from urllib.parse import urlencode

import msgspec
from botocore.awsrequest import AWSResponse
from botocore.exceptions import BotoCoreError
from botocore.parsers import JSONParser, QueryParser, ResponseParserError
from botocore.serialize import QuerySerializer


class UnreadableReply(BotoCoreError):
    fmt = "The reply can't be read: {error}"


class JsonProtocol:
    """For SQS and DynamoDB. Values are as on the wire: `bytes` are sent in base64, and come back still encoded."""

    def encode(self, operation: Any, parameters: dict[str, Any]) -> tuple[dict[str, str], bytes]:
        headers = {
            "Content-Type": f"application/x-amz-json-{operation.metadata['jsonVersion']}",
            "X-Amz-Target": f"{operation.metadata['targetPrefix']}.{operation.name}",
        }
        return headers, msgspec.json.encode(parameters)

    def decode(self, operation: Any, response: AWSResponse) -> Any:
        if response.status_code >= 300:
            return JSONParser().parse(_raw(response), operation.output_shape)
        try:
            return msgspec.json.decode(response.content or b"{}", type=dict[str, Any])
        except msgspec.DecodeError as error:
            raise UnreadableReply(error=error) from error


class QueryProtocol:
    """For SNS, which takes a form and answers in XML. botocore does both."""

    def encode(self, operation: Any, parameters: dict[str, Any]) -> tuple[dict[str, str], bytes]:
        request = QuerySerializer().serialize_to_request(parameters, operation)
        return request["headers"], urlencode(request["body"]).encode()

    def decode(self, operation: Any, response: AWSResponse) -> Any:
        try:
            return QueryParser().parse(_raw(response), operation.output_shape)
        except ResponseParserError as error:
            raise UnreadableReply(error=error) from error


PROTOCOLS: dict[str, JsonProtocol | QueryProtocol] = {
    "sqs": JsonProtocol(),
    "dynamodb": JsonProtocol(),
    "sns": QueryProtocol(),
}


def _raw(response: AWSResponse) -> dict[str, Any]:
    return {"status_code": response.status_code, "headers": response.headers, "body": response.content}
