from decimal import Decimal

from tests.support.leaderboard import Leaderboard
from tests.support.past import DAY, NEXT_MORNING, reward_rule, rewards_of, winners


def close_with(service, scores, *rules, region=None, **settings):
    board = Leaderboard(service, periods=["daily"], rewards=rules, **settings)
    board.play(scores, region=region)
    service.move_clock(NEXT_MORNING)
    return board


def claim(service, player, reward, body=None, **options):
    return service.post(f"/api/v1/players/{player}/rewards/{reward['rewardId']}/claim", body, **options)


def test_a_winner_is_granted_each_rule_that_they_meet(service):
    value = {"sku": "crown", "weight": Decimal("0.1234567890123456789012")}
    rules = (
        reward_rule([1, 1], type="item", value=value),
        reward_rule([1, 2], scope="region", type="BADGE", value=None),
    )
    close_with(service, "A30 B20 C10", *rules, region="eu")
    item, badge = sorted(rewards_of(service, "A"), key=lambda reward: "region" in reward)
    expected = {
        "board": "game",
        **DAY,
        "rank": 1,
        "score": 30,
        "type": "item",
        "value": value,
        "claimed": False,
    }
    assert item.items() >= expected.items()
    assert (badge["region"], badge["type"], badge["value"]) == ("EU", "badge", None)
    assert [len(rewards_of(service, player)) for player in "BC"] == [1, 0]


def test_all_who_are_tied_win_whatever_the_archive_depth(service, small_pieces):
    board = close_with(service, "A9 B5 C5 D5 E1", reward_rule([2, 2]), ties="shared", archiveDepth=1)
    assert winners(board) == [(2, "B"), (2, "C"), (2, "D")]
    cursor = board.get("winners", limit=2, **DAY).ok["nextCursor"]
    assert winners(board, cursor=cursor) == [(2, "D")]


def test_a_board_with_a_tail_is_archived_and_rewarded_beyond_its_hot_limit(service, small_pieces):
    board = Leaderboard(service, periods=["daily"], hotLimit=3, rewards=[reward_rule([20, 21])])
    board.batch([{"playerId": f"p{n}", "score": -n, "metadata": n} for n in range(1, 31)])
    service.move_clock("2026-03-20T12:05:00Z")
    service.move_clock(NEXT_MORNING)
    entries = board.get("history", **DAY).ok["entries"]
    assert [(entry["rank"], entry["metadata"]) for entry in entries] == [(n, n) for n in range(1, 31)]
    assert winners(board) == [(20, "p20"), (21, "p21")]


def test_a_top_percent_counts_players_and_is_rounded_up(service):
    board = close_with(service, "A9 B9 C5 D5 E3 F2 G1", reward_rule(topPercent=30), ties="dense")
    assert winners(board) == [(1, "A"), (1, "B"), (2, "C"), (2, "D")]


def test_a_reward_is_claimed_once_unless_the_claim_id_repeats(service):
    close_with(service, "A2 B1", reward_rule([1, 1]), reward_rule([1, 1], value=5))
    first, second = rewards_of(service, "A")
    own, other = service.token("A"), service.token("B")
    assert [claim(service, "A", first, token=token).status for token in (None, other)] == [401, 403]
    assert service.get("/api/v1/players/A/rewards", token=other).status == 403
    assert claim(service, "B", first).status == 404
    claimed = claim(service, "A", first, {"claimId": "c1"}, token=own).ok
    assert claimed["claimed"] is True
    assert claim(service, "A", first, {"claimId": "c1"}).ok == claimed
    assert [claim(service, "A", first, body).status for body in ({"claimId": "c2"}, None)] == [409, 409]
    assert claim(service, "A", {"rewardId": f"{first['rewardId']}%23claim"}).status == 404
    assert rewards_of(service, "A", claimed="false") == [second]
    assert rewards_of(service, "A", cursor=first["rewardId"]) == [second]
    assert [claim(service, "A", second).status for _ in range(2)] == [200, 409]


def test_a_banned_player_wins_nothing_and_claims_nothing(service):
    board = Leaderboard(service, periods=["daily"], rewards=[reward_rule([1, 1])])
    board.play("A99 B5")
    service.put("/api/v1/players/A/ban")
    service.move_clock(NEXT_MORNING)
    assert winners(board) == [(1, "B")]
    service.put("/api/v1/players/B/ban")
    assert claim(service, "B", rewards_of(service, "B")[0]).error["code"] == "banned"


def test_winners_need_a_key_and_a_closed_period(service):
    board = Leaderboard(service, rewards=[reward_rule([1, 1])])
    assert board.get("winners", **DAY).error["code"] == "not_closed"
    assert board.get("winners", token=service.token("A"), **DAY).status == 403


def test_rules_read_back_as_they_can_be_sent_and_bad_ones_name_their_field(service):
    board = Leaderboard(service, rewards=[reward_rule(topPercent=Decimal("0.5"), value={"a": [1]})])
    settings = service.get(board.path).ok
    assert settings["rewards"] == [reward_rule(scope="global", topPercent=Decimal("0.5"), value={"a": [1]})]
    assert service.put(board.path, settings).ok == service.patch(board.path, {}).ok == settings
    for rule, field in [
        (reward_rule(), ""),
        (reward_rule([1, 2], topPercent=5), ""),
        (reward_rule([3, 1]), ".ranks"),
        (reward_rule([0, 1]), ".ranks[0]"),
        (reward_rule(topPercent=0), ".topPercent"),
        (reward_rule(topPercent="NaN"), ".topPercent"),
        (reward_rule(topPercent=101), ".topPercent"),
        (reward_rule([1, 1], period="alltime"), ".period"),
        (reward_rule([1, 1], period="season"), ".period"),
        (reward_rule([1, 1], type="hug"), ".type"),
        (reward_rule([1, 1], value="x" * 3000), ".value"),
    ]:
        answer = service.put(board.path, {"rewards": [rule]})
        assert (answer.status, answer.error["field"]) == (400, f"rewards[0]{field}")
