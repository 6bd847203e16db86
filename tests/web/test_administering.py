"""An admin's tasks, done in a real browser and checked through the API."""

import json

from playwright.sync_api import expect

from tests.support.catching_up import catching_up
from tests.support.memory import stack_full
from tests.web.stage import Contest, advance, ok, press, sign_in


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_only_an_admin_key_signs_in_and_it_stays_out_of_addresses_and_local_storage(page, stack):
    admin, server = (ok(stack.http.post("/api/v1/keys", json={"role": role})) for role in ("admin", "server"))
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/#/admin")
    page.get_by_label("Admin key").fill(server["key"])
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("admin")
    page.get_by_label("Admin key").fill(admin["key"])
    press(page, "Sign in")
    expect(page.get_by_text("Healthy")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="scores")).to_be_visible()
    with page.expect_websocket() as socket:
        page.goto("/#/boards/default")

    seen = [
        *addresses,
        socket.value.url,
        page.url,
        page.evaluate("JSON.stringify(localStorage) + document.cookie"),
    ]
    assert not any(admin["key"] in text for text in seen)

    ok(stack.http.delete(f"/api/v1/keys/{admin['keyId']}"))
    stack.drain()
    page.goto("/#/admin/log")
    expect(page.get_by_label("Admin key")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_board_is_created_edited_and_deleted(page, stack):
    sign_in(page, stack, "/#/admin/boards")
    form, path = page.get_by_role("dialog"), "/api/v1/boards/Lap%20times%2F1"
    press(page, "New board")
    form.get_by_label("Name").fill("default")
    press(form, "Create the board")
    expect(form.get_by_role("alert")).to_contain_text("already a board")
    form.get_by_label("Name").fill("Lap times/1")
    form.get_by_label("Order").select_option("asc")
    form.get_by_label("Monthly").uncheck()
    form.get_by_label("Time zone").fill("Mars/Olympus")
    form.locator("summary").click()
    form.get_by_label("Further settings").fill('{"antiCheat": {"maxScore": 9007199254740993}}')
    press(form, "Create the board")
    expect(form.get_by_role("alert")).to_contain_text("not an IANA time zone")
    expect(form.get_by_label("Time zone")).to_be_focused()
    form.get_by_label("Time zone").fill("Europe/Paris")
    confirm(page, "Create the board")
    created = ok(stack.http.get(path))
    assert (created["order"], created["timezone"]) == ("asc", "Europe/Paris")
    assert (created["periods"], created["antiCheat"]) == (["daily", "weekly"], {"maxScore": 2**53 + 1})

    row = page.get_by_role("row").filter(has_text="Lap times/1")
    press(row, "Edit")
    form.get_by_label("Private").check()
    confirm(page, "Save")
    expect(row).to_contain_text("Private")
    assert ok(stack.http.get(path)) == created | {"private": True}

    press(row, "Delete")
    form.get_by_role("textbox").fill("Lap times/1")
    confirm(page, "Delete the board")
    expect(row).to_have_count(0)
    assert stack.http.get(path).status_code == 404


def test_held_scores_are_approved_and_rejected(page, stack, board):
    board.configure(periods=[], antiCheat={"outliers": {"minPlayers": 100}})
    board.play({f"p{number}": number for number in range(100)})
    board.play({"gifted": 5000, "cheat": 9000})
    sign_in(page, stack, f"/#/admin/review?board={board.name}")

    press(page.get_by_role("row").filter(has_text="cheat"), "Reject")
    confirm(page, "Reject")
    expect(page.get_by_role("row").filter(has_text="cheat")).to_have_count(0)
    press(page, "Approve")
    confirm(page, "Approve")

    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert board.top()[:2] == [("gifted", 5000), ("p99", 99)]


def test_a_player_is_retracted_banned_restored_exported_and_erased_on_the_record(page, stack, board):
    player = "<i>a/b</i>"
    board.play({player: 10, "other": 5})
    board.play({player: 2**53 + 1})
    sign_in(page, stack, "/#/admin/players")
    page.get_by_label("Player id").fill(player)
    page.get_by_role("combobox").select_option(board.name)
    press(page, "Look up")

    press(page.get_by_role("row").filter(has_text="9,007,199,254,740,993"), "Retract")
    page.get_by_label("Reason").fill("A replayed run")
    confirm(page, "Retract")
    expect(page.get_by_role("row").filter(has_text="Retracted")).to_contain_text("A replayed run")
    assert board.top() == [(player, 10), ("other", 5)]

    press(page, "Ban")
    confirm(page, "Ban")
    assert board.top() == [("other", 5)]
    press(page, "Restore")
    expect(page.get_by_role("button", name="Ban")).to_be_visible()
    assert board.top() == [(player, 10), ("other", 5)]

    with page.expect_download() as download:
        press(page, "Export")
    [exported] = json.loads(download.value.path().read_text())["boards"]
    assert [submission["score"] for submission in exported["submissions"]] == [2**53 + 1, 10]

    press(page, "Erase")
    page.get_by_label("to confirm").fill("other")
    press(page, "Erase for good")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("That is not")
    assert board.top() == [(player, 10), ("other", 5)]
    page.get_by_label("to confirm").fill(player)
    confirm(page, "Erase for good")
    assert board.top() == [("other", 5)]

    page.get_by_role("link", name="Admin log").click()
    actions = ["Erase player", "Restore player", "Ban player", "Retract submission"]
    expect(page.locator("tbody tr:nth-child(-n + 4) strong")).to_have_text(actions)


def test_a_board_is_verified_and_rebuilt(page, stack, board):
    board.play({"A": 1, "B": 2})
    sign_in(page, stack, "/#/admin/boards")
    press(page.get_by_role("row").filter(has_text=board.name), "State")
    state = page.get_by_role("dialog")
    expect(state).to_contain_text("Whole")

    press(state, "Verify")
    expect(state.get_by_role("status")).to_have_text("No differences. 2 players compared.")
    press(state, "Rebuild")
    expect(state.get_by_role("status")).to_contain_text("The rebuild has started")

    assert ok(stack.http.get("/api/v1/admin-log"))["actions"][0]["action"] == "rebuildBoard"
    assert board.top() == [("B", 2), ("A", 1)]


def test_a_boards_state_says_that_it_is_catching_up(page, stack, board):
    sign_in(page, stack, "/#/admin/boards")
    press(page.get_by_role("row").filter(has_text=board.name), "State")
    condition = page.get_by_role("dialog").locator(".badge")

    with catching_up(stack, board.name):
        expect(condition).to_have_text("Catching up")

    expect(condition).to_have_text("Whole")


def test_the_health_page_says_that_redis_is_full(page, stack):
    page.set_viewport_size({"width": 360, "height": 740})
    sign_in(page, stack, "/#/admin/health")

    with stack_full(stack):
        expect(page.get_by_text("Full", exact=True)).to_be_visible()
        expect(page.get_by_text("Redis is full: new scores wait")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    expect(page.get_by_text("Answering", exact=True)).to_be_visible()


def test_a_boards_state_says_that_scores_are_waiting(page, stack, board):
    board.play({"A": 1})
    sign_in(page, stack, "/#/admin/boards")
    press(page.get_by_role("row").filter(has_text=board.name), "State")
    condition = page.get_by_role("dialog").locator(".badge")

    with stack_full(stack):
        board.play({"B": 2})
        expect(condition).to_have_text("Scores are waiting")
        expect(page.get_by_role("dialog")).to_contain_text("once Redis has room")
    advance(stack, minutes=1)

    expect(condition).to_have_text("Whole")
    assert board.top() == [("B", 2), ("A", 1)]


def test_retention_is_among_the_further_settings(page, stack, board):
    sign_in(page, stack, "/#/admin/boards")
    press(page.get_by_role("row").filter(has_text=board.name), "Edit")
    page.get_by_text("anti-cheat and retention").click()
    settings = page.get_by_label("Further settings")
    assert json.loads(settings.input_value())["retentionDays"] is None

    settings.fill('{"retentionDays": 7}')
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("retentionDays")
    settings.fill('{"retentionDays": 90}')
    confirm(page, "Save")

    assert ok(stack.http.get(board.path))["retentionDays"] == 90


def test_corrections_of_each_kind_change_the_standings_and_enter_the_audit_log(page, stack):
    contest = Contest(stack)
    contest.score("e1", "a", 5)
    sign_in(page, stack, f"/#/admin/corrections?match={contest.id}")

    def submit(reason):
        page.get_by_label("Reason").fill(reason)
        press(page, "Submit the correction")
        expect(page.locator("tbody tr").first).to_contain_text(reason)

    page.locator("[name=playerId]").select_option(label="Athlete C")
    page.get_by_label("Points to add").fill("2.25")
    submit("A missed assist")
    expect(page.locator("tbody tr").first).to_contain_text("Athlete C 0 → 2.25")
    assert contest.standings() == [("Reds", 5), ("Blues", 2.25)]

    page.locator("[name=kind]").select_option("replace")
    page.locator("[name=eventId]").fill("e1")
    page.keyboard.press("Tab")
    event = page.locator("[name=event]")
    expect(event).not_to_have_value("")
    event.fill(event.input_value().replace("5", "1"))
    submit("It was one")
    assert contest.standings() == [("Blues", 2.25), ("Reds", 1)]

    page.locator("[name=kind]").select_option("void")
    page.locator("[name=eventId]").fill("e1")
    submit("It never happened")
    assert contest.standings() == [("Blues", 2.25), ("Reds", 0)]
