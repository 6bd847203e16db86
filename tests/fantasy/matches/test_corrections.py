from chalicelib.fantasy.standings.notifications import ContestFinalized, ScoreCorrected, StandingsPublished
from tests.fantasy.game import V3, stat


def test_a_correction_overrides_any_feed_revision_and_a_later_correction_overrides_it(game):
    game.match()
    assert game.correct("one", event=stat("A", 2, eventId="e")).ok
    game.play(stat("A", 9, eventId="e", revision=99))
    assert game.points("A") == 2
    assert game.correct("two", event={"eventId": "e", "void": True}).ok
    assert game.points("A") == 0


def test_the_audit_log_says_who_why_before_after_and_how_many_teams(game):
    game.solo_contest()
    admin = game.service.post("/api/v1/keys", {"role": "admin"}).ok
    game.post(stat("A", 5, eventId="e"))  # Still queued when the correction comes.
    body = {"correctionId": 7, "matchId": "m", "reason": "Offside", "event": stat("A", 3, eventId="e")}
    assert game.service.post(f"{V3}/scores/correct", body, token=admin["key"]).ok
    assert game.correct("later", playerId="B", adjustment=-1).ok
    game.service.restart()
    newest, oldest = game.service.get(f"{V3}/matches/m/corrections").ok["corrections"]
    assert (newest["playerId"], newest["adjustment"]) == ("B", -1)
    assert (oldest["correctionId"], oldest["keyId"], oldest["reason"]) == ("7", admin["keyId"], "Offside")
    assert oldest["replaced"]["stats"] == {"A": {"points": 5}}
    assert oldest["players"] == [{"playerId": "A", "before": 5, "after": 3}]
    assert oldest["affectedTeams"] == 1


def test_a_bad_correction_changes_nothing(game):
    game.match()
    assert game.correct(playerId="A", adjustment=1).ok
    assert game.correct(playerId="A", adjustment=2).status == 409
    for field, fields in [
        ("event", {}),
        ("adjustment", {"playerId": "A"}),
        ("adjustment", {"playerId": "A", "adjustment": "0.005"}),
        ("playerId", {"playerId": "Z", "adjustment": 1}),
        ("event", {"playerId": "A", "adjustment": 1, "event": stat("A", 1)}),
        ("event.playerId", {"event": stat("Z", 1)}),
        ("reason", {"playerId": "A", "adjustment": 1, "reason": " "}),
    ]:
        assert game.correct("other", **fields).error["field"] == field
    assert game.points("A") == 1


def test_listeners_are_notified_of_standings_corrections_and_settlement(game):
    game.solo_contest()
    game.score()
    heard = []
    game.fantasy.listeners.append(heard.append)
    game.play(stat("A", 5, eventId="goal"))
    assert (heard[0].versions, heard[0].play.event_id) == ({"c": game.page().ok["version"]}, "goal")
    assert game.correct(playerId="B", adjustment=9).ok
    assert game.act("finalize").ok
    published = StandingsPublished
    assert [type(one) for one in heard] == [published, published, ScoreCorrected, ContestFinalized, published]
    assert heard[1].play.correction_id == heard[2].corrected.correction.correction_id == "fix"
    assert heard[3] == ContestFinalized("c", game.page().ok["version"], 1, 3, 0)
