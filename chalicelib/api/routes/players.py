"""Players' profiles."""

from urllib.parse import urlsplit

import msgspec

from chalicelib.api import wire
from chalicelib.api.routing import Access, Call, Resource
from chalicelib.errors import Forbidden, InvalidInput
from chalicelib.players.models import Profile
from chalicelib.text import checked_code, checked_text

resource = Resource("Players")

MAX_NAME_BYTES = 256
MAX_URL_BYTES = 2048


class ProfileBody(wire.Body):
    player_name: str | None = None
    avatar_url: str | None = None
    country: str | None = None
    region: str | None = None


class ProfileResult(wire.Result):
    player_id: str
    player_name: str | None
    avatar_url: str | None
    country: str | None
    region: str | None


@resource.route("GET", "/api/v1/players/{player_id}", Access.TOKEN)
def get_profile(call: Call, player_id: str) -> ProfileResult:
    """Read a profile. A player reads only their own."""
    call.caller.require_key_or_player(player_id)
    return profile_result(player_id, call.services.players.profile(player_id))


@resource.route("PUT", "/api/v1/players/{player_id}", Access.TOKEN)
def put_profile(call: Call, player_id: str, body: ProfileBody) -> ProfileResult:
    """Replace a profile. A player may set their own, but not its region, which decides where they compete."""
    call.caller.require_key_or_player(player_id)
    directory = call.services.players
    _profile(body)  # Refused before anything is written.
    return profile_result(
        player_id, directory.change_profile(player_id, lambda old: _allowed(call, old, body))
    )


@resource.route("PATCH", "/api/v1/players/{player_id}", Access.TOKEN, documented_body=ProfileBody)
def patch_profile(call: Call, player_id: str, body: dict[str, msgspec.Raw]) -> ProfileResult:
    """Change the fields given, and keep the others."""
    call.caller.require_key_or_player(player_id)

    def patched(old: Profile) -> Profile:
        current = ProfileBody(
            player_name=old.name, avatar_url=old.avatar_url, country=old.country, region=old.region
        )
        return _allowed(call, old, wire.patched(current, body, ProfileBody))

    _profile(wire.patched(ProfileBody(), body, ProfileBody))  # Refused before anything is written.
    return profile_result(player_id, call.services.players.change_profile(player_id, patched))


def profile_result(player_id: str, profile: Profile) -> ProfileResult:
    return ProfileResult(player_id, profile.name, profile.avatar_url, profile.country, profile.region)


def _allowed(call: Call, old: Profile, body: ProfileBody) -> Profile:
    profile = _profile(body)
    if call.caller.has_key:
        return profile
    if profile.region not in (None, old.region):
        raise Forbidden("Only an API key may set region", field="region")
    return msgspec.structs.replace(profile, region=old.region)


def _profile(body: ProfileBody) -> Profile:
    """An empty field is an absent one, as forms send it."""
    return Profile(
        checked_text(body.player_name, "playerName", MAX_NAME_BYTES) if body.player_name else None,
        _checked_url(body.avatar_url) if body.avatar_url else None,
        checked_code(body.country, "country") if body.country else None,
        checked_code(body.region, "region") if body.region else None,
    )


def _checked_url(url: str) -> str:
    """Clients put it straight into a page, so `javascript:` and its like never get in."""
    checked_text(url, "avatarUrl", MAX_URL_BYTES)
    try:
        if urlsplit(url).netloc and url.lower().startswith(("http://", "https://")):
            return url
    except ValueError:
        pass
    raise InvalidInput("avatarUrl must be an http or https URL", field="avatarUrl")
