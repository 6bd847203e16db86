def test_a_key_works_until_it_is_revoked(service):
    created = service.post("/api/v1/keys", {"role": "SERVER", "name": "game"}).ok
    mint = {"playerId": "a"}
    assert service.post("/api/v1/tokens", mint, token=created["key"]).status == 200

    assert service.delete(f"/api/v1/keys/{created['keyId']}").ok["revoked"]

    assert service.post("/api/v1/tokens", mint, token=created["key"]).status == 401
    assert service.delete(f"/api/v1/keys/{created['keyId']}").status == 404
    assert service.get("/api/v1/keys").ok == {"keys": []}


def test_no_store_holds_a_key(service, redis_server):
    secret = service.key("admin")[-43:]

    items = service.services.aws.client("dynamodb").scan(TableName="test-data")["Items"]
    copies = redis_server.client.mget(redis_server.client.keys("*record:key*"))

    assert "sha256" in str(items) and len(copies) == 1
    assert secret not in f"{items}{copies}{service.get('/api/v1/keys').text}"


def test_a_key_with_the_right_id_and_a_wrong_secret_is_refused(service):
    key = service.key("admin")

    assert service.get("/api/v1/keys", token=key).status == 200
    assert service.get("/api/v1/keys", token=key[:-43] + "x" * 43).status == 401
