"""A tiny app whose handlers do as their messages say, for testing the local stack apart from the service."""

import json
import os
import time

from chalice.app import Chalice, Rate

from chalicelib.backends.queues import Queue
from chalicelib.wiring.services import current_services

app = Chalice(app_name="probe", configure_logs=False)
app.experimental_feature_flags.add("WEBSOCKETS")


def redis(*command):
    return current_services().redis.call(*command)


def note(topic, value):
    redis("RPUSH", f"notes:{topic}", json.dumps(value))


def enqueue(queue, orders):
    services = current_services()
    entries = [{"Id": str(index), "MessageBody": json.dumps(order)} for index, order in enumerate(orders)]
    services.aws.client("sqs").send_message_batch(QueueUrl=services.queues.url(queue), Entries=entries)


def management():
    services = current_services()
    return services.aws.client("apigatewaymanagementapi", services.settings.socket_management_url)


@app.route("/notes/{topic}")
def notes(topic):
    return [json.loads(value) for value in redis("LRANGE", f"notes:{topic}", 0, -1)]


@app.route("/queues/{queue}", methods=["POST"])
def send(queue):
    enqueue(Queue(queue), app.current_request.json_body)


@app.route("/gates/{gate}", methods=["POST"])
def open_gate(gate):
    redis("SET", f"gates:{gate}", 1)


@app.route("/clock")
def read_clock():
    clock = current_services().clock
    return {"now": clock.now(), "wall": clock.wall(), "cache": clock.cache_seconds(), "process": os.getpid()}


def obey(event):
    failed = []
    for record in event:
        order, raw = json.loads(record.body), record.to_dict()
        attempt = int(raw["attributes"]["ApproximateReceiveCount"])
        note(order["topic"], {"name": order.get("name"), "batch": len(event.to_dict()["Records"])})
        while "gate" in order and not redis("GET", f"gates:{order['gate']}"):
            time.sleep(0.02)
        if attempt <= order.get("raises", 0):
            raise RuntimeError("as ordered")
        if attempt <= order.get("fails", 0):
            failed.append({"itemIdentifier": raw["messageId"]})
        if order.get("then"):
            enqueue(Queue(order["then"][0]), [order | {"then": order["then"][1:]}])
    return {"batchItemFailures": failed}


@app.on_sqs_message(queue=Queue.SCORES.value, batch_size=3)
def scores(event):
    return obey(event)


@app.on_sqs_message(queue=Queue.TASKS.value, batch_size=1)
def tasks(event):
    return obey(event)


@app.on_sqs_message(queue=Queue.PUSHES.value, batch_size=10)
def pushes(event):
    return obey(event)


@app.schedule(Rate(1, Rate.DAYS))
def daily(event):
    note("daily", event.time)


@app.on_ws_connect()
def connect(event):
    query = event.to_dict().get("queryStringParameters", {})
    if "crash" in query:
        raise RuntimeError("as ordered")
    if "greet" in query:
        try:
            management().post_to_connection(ConnectionId=event.connection_id, Data=b"too early")
        except management().exceptions.GoneException:
            note("greeting", query["greet"])
    return {"statusCode": int(query.get("status", 200))}


@app.on_ws_message()
def echo(event):
    if event.body == "crash":
        raise RuntimeError("as ordered")
    reply = event.connection_id if event.body == "who" else event.body
    management().post_to_connection(ConnectionId=event.connection_id, Data=reply.encode())


@app.on_ws_disconnect()
def disconnect(event):
    note(f"left-{event.connection_id[:-1]}", event.to_dict()["requestContext"]["disconnectStatusCode"])
