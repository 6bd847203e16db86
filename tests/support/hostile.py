"""Bodies built to cost time or memory, each with the status that a score's route gives it."""

HOSTILE_BODIES = {
    "oversized": (b'{"playerId":"a","score":1,"metadata":"' + b"x" * 5_000_000 + b'"}', 413),
    "nested body": (b"[" * 500_000, 400),
    "nested metadata": (
        b'{"playerId":"a","score":1,"metadata":' + b"[" * 200_000 + b"]" * 200_000 + b"}",
        400,
    ),
    "huge exponent": (b'{"playerId":"a","score":1e999999999}', 400),
    "huge exponent as text": (b'{"playerId":"a","score":"1e999999999999999999999"}', 400),
    "many digits": (b'{"playerId":"a","score":' + b"9" * 1_000_000 + b"}", 400),
    "many decimals": (b'{"playerId":"a","score":0.' + b"3" * 1_000_000 + b"}", 400),
    "many digits in an id": (b'{"score":1,"playerId":' + b"9" * 1_000_000 + b"}", 400),
    "lone surrogate": (b'{"playerId":"\\ud800","score":1}', 400),
    "not UTF-8": (b'{"playerId":"\xff","score":1}', 400),
    "many scores": (b'{"scores":[' + b"0," * 1_900_000 + b"0]}", 413),
    "many events": (b'{"events":[' + b"0," * 1_900_000 + b"0]}", 413),
    "many teams": (b'{"teams":[' + b"0," * 1_900_000 + b"0]}", 413),
    "many friends": (b'{"friends":[' + b"0," * 1_900_000 + b"0]}", 413),
    "many regions": (b'{"regions":[' + b'{"code":"a"},' * 300_000 + b'{"code":"a"}]}', 413),
    "many subscores": (b'{"playerId":"a","score":1,"subscores":[' + b"0," * 1_900_000 + b"0]}", 413),
    "as many subscores as get past": (
        b'{"playerId":"a","score":1,"subscores":[' + b"0," * 29_000 + b"0]}",
        400,
    ),
    "as many scores as get past": (b'{"scores":[' + b"0," * 299_000 + b"0]}", 413),
}
