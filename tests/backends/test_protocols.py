from urllib.parse import urlencode

from botocore.serialize import QuerySerializer
from botocore.session import get_session
from hypothesis import given
from hypothesis import strategies as st

from chalicelib.backends.protocols import QueryProtocol

PUBLISH = get_session().get_service_model("sns").operation_model("Publish")


@given(st.text() | st.text("%25+ &=~é"))
def test_a_form_is_encoded_as_the_library_does(message):
    parameters = {"TopicArn": "arn:aws:sns:us-east-1:0:events", "Message": message}
    fields = QuerySerializer().serialize_to_request(parameters, PUBLISH)["body"]
    assert QueryProtocol().encode(PUBLISH, parameters)[1] == urlencode(fields).encode()
