"""How `DirectClient` encodes a call to AWS and decodes its reply."""

from string import ascii_letters, digits
from typing import Any

import msgspec
from botocore.awsrequest import AWSResponse
from botocore.exceptions import BotoCoreError
from botocore.parsers import JSONParser, QueryParser, ResponseParserError
from botocore.serialize import QuerySerializer

_UNRESERVED = f"{ascii_letters}{digits}_.-~".encode()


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
    """For SNS, which takes a form and answers in XML."""

    def encode(self, operation: Any, parameters: dict[str, Any]) -> tuple[dict[str, str], bytes]:
        request = QuerySerializer().serialize_to_request(parameters, operation)
        fields = (
            b"%s=%s" % (_escaped(name), _escaped(str(value))) for name, value in request["body"].items()
        )
        return request["headers"], b"&".join(fields)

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


def _escaped(text: str) -> bytes:
    """`quote_plus`, with one pass for each distinct byte. Its loop over every byte is slow for a batch's event."""
    escaped = text.encode().replace(b"%", b"%25")
    for byte in set(escaped.translate(None, _UNRESERVED + b"% ")):
        escaped = escaped.replace(bytes([byte]), b"%%%02X" % byte)
    return escaped.replace(b" ", b"+")
