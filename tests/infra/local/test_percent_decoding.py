from urllib import parse

from hypothesis import given
from hypothesis import strategies as st

from infra.local.percent_decoding import unquote


@given(st.text("%\\x4aCc3 \né") | st.text().map(parse.quote) | st.binary().map(parse.quote))
def test_it_decodes_as_the_library_does(text):
    assert unquote(text) == parse.unquote(text)
