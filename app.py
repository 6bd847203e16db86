"""Wiring only. Event handlers are declared here: on a blueprint, Chalice would deploy them without this file."""

from chalice.app import Chalice, CloudWatchEvent, Rate, SQSEvent

from chalicelib.api.routes import all_resources
from chalicelib.api.routing import mount
from chalicelib.jobs import fantasy, schedule, scores, tasks
from chalicelib.jobs.consuming import BatchReport
from chalicelib.messages import Queue

app = Chalice(app_name="rankline", configure_logs=False)
mount(app, all_resources())


@app.on_sqs_message(queue=Queue.SCORES.value, batch_size=10)
def fan_out(event: SQSEvent) -> BatchReport:
    return scores.fan_out(event)


@app.on_sqs_message(queue=Queue.FEED.value, batch_size=10)
def score_feed(event: SQSEvent) -> BatchReport:
    return fantasy.score_feed(event)


@app.on_sqs_message(queue=Queue.TASKS.value, batch_size=1)
def run_tasks(event: SQSEvent) -> BatchReport:
    return tasks.run_tasks(event)


@app.schedule(Rate(1, Rate.MINUTES))
def every_minute(event: CloudWatchEvent) -> None:
    schedule.run_schedule(event)
