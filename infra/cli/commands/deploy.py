"""`rankline deploy` and `rankline admin-key`: the only commands that use AWS credentials."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from infra.cli.commands.package import Architecture, ArchitectureOption, PythonOption, build
from infra.cli.output import Failure, Yes, note, print_fields, print_table, say

if TYPE_CHECKING:
    from infra.aws.packaging import Package
    from infra.aws.stacks import Plan, Stack

commands = typer.Typer()

_EMULATOR = "Emulator"

Stage = Annotated[str, typer.Option(help="Names the stack, rankline-STAGE.")]
Region = Annotated[str | None, typer.Option(help="By default, that of your AWS settings.")]
Profile = Annotated[str | None, typer.Option(help="An AWS profile.")]
EmulatorUrl = Annotated[
    str | None,
    typer.Option(
        "--emulator", help="Use the emulator at this URL, with dummy credentials.", rich_help_panel=_EMULATOR
    ),
]


@commands.command()
def deploy(
    stage: Stage,
    parameter: Annotated[
        list[str] | None,
        typer.Option("--parameter", "-p", help="NAME=VALUE, for the template. Kept by later deployments."),
    ] = None,
    yes: Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes and apply none.")] = False,
    package: Annotated[
        Path | None, typer.Option(help="Deploy what `rankline package` wrote here, instead of building.")
    ] = None,
    python: PythonOption = None,
    architecture: ArchitectureOption = Architecture.X86_64,
    region: Region = None,
    profile: Profile = None,
    bucket: Annotated[
        str | None, typer.Option(help="Your bucket for the code; by default one is made.")
    ] = None,
    emulator: EmulatorUrl = None,
    redis_url: Annotated[
        str | None, typer.Option(help="The Redis that stands in for ElastiCache.", rich_help_panel=_EMULATOR)
    ] = None,
    redis_cluster: Annotated[
        bool, typer.Option("--redis-cluster", help="That Redis is a cluster.", rich_help_panel=_EMULATOR)
    ] = False,
) -> None:
    """Create or update Rankline in your AWS account, after showing what will change."""
    from infra.aws.emulator import for_emulator
    from infra.aws.packaging import Package

    parameters = _parse_parameters(parameter or [])
    if bool(emulator) != bool(redis_url):
        raise Failure("--emulator and --redis-url go together")
    if not (yes or dry_run or sys.stdin.isatty()):
        raise Failure("There is no terminal to confirm the changes on: pass --yes or --dry-run")
    with _open_stack(stage, region, profile, emulator) as stack, TemporaryDirectory() as scratch:
        built = Package(package) if package else build(Path(scratch), python, architecture)
        template = _load_template(built, parameters)
        if emulator and redis_url:
            template = for_emulator(template, emulator.rstrip("/"), redis_url, redis_cluster)
        note(f"Uploading for {stack.name} in account {stack.account}, {stack.region}")
        plan = stack.plan(template, built.zip_path, parameters, bucket)
        if plan is None:
            say("Nothing has changed.")
        else:
            _print_plan(plan)
            if dry_run or not (yes or typer.confirm(f"Apply these changes to {stack.name}?")):
                stack.discard(plan)
                say("Nothing was applied.")
                return
            _apply(stack, plan)
        outputs = stack.outputs()
    print_fields(outputs)
    where = {"--stage": stage, "--region": stack.region, "--profile": profile, "--emulator": emulator}
    options = " ".join(f"{name} {value}" for name, value in where.items() if value)
    typer.echo(f"\nexport RANKLINE_URL={outputs['Url']}\nexport RANKLINE_KEY=$(rankline admin-key {options})")


@commands.command()
def admin_key(
    stage: Stage, region: Region = None, profile: Profile = None, emulator: EmulatorUrl = None
) -> None:
    """Print a deployment's admin key, from Secrets Manager."""
    with _open_stack(stage, region, profile, emulator) as stack:
        say(stack.admin_key())


def _parse_parameters(assignments: list[str]) -> dict[str, str]:
    if malformed := [text for text in assignments if "=" not in text]:
        raise Failure(f"--parameter must be NAME=VALUE, not {malformed[0]!r}")
    return dict(text.split("=", 1) for text in assignments)


def _load_template(built: "Package", parameters: dict[str, str]) -> dict[str, Any]:
    try:
        template = built.template()
        known = template["Parameters"].keys()
        built.zip_path.stat()
    except (OSError, ValueError, KeyError, TypeError):
        raise Failure(f"{built.folder} does not hold what `rankline package` writes") from None
    if unknown := sorted(parameters.keys() - known):
        raise Failure(f"There is no parameter {unknown[0]!r}. There are: {', '.join(sorted(known))}")
    return template


@contextmanager
def _open_stack(
    stage: str, region: str | None, profile: str | None, emulator: str | None
) -> Iterator["Stack"]:
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, NoRegionError

    from infra.aws.stacks import DeploymentFailed, Stack

    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", stage) or len(stage) > 24:
        raise Failure("--stage must be up to 24 lower-case letters, digits and single hyphens")
    if emulator is not None and not re.fullmatch(r"https?://[\w.-]+(:\d+)?/?", emulator):
        raise Failure("--emulator must look like http://127.0.0.1:4566")
    try:
        if emulator:
            session = boto3.Session("testing", "testing", region_name=region or "us-east-1")
        else:
            session = boto3.Session(region_name=region, profile_name=profile)

        @cache
        def client(service: str) -> Any:
            return session.client(service, endpoint_url=emulator)  # type: ignore[call-overload]

        yield Stack(stage, client)
    except NoRegionError:
        raise Failure("No AWS region is set: pass --region") from None
    except NoCredentialsError:
        raise Failure("No AWS credentials were found: sign in, or pass --profile") from None
    except (DeploymentFailed, BotoCoreError, ClientError) as error:
        raise Failure(str(error)) from None


def _print_plan(plan: "Plan") -> None:
    replaced: dict[str | None, str] = {"True": "yes", "Conditional": "perhaps"}
    rows = [(c.action, c.resource, c.kind, replaced.get(c.replacement, "")) for c in plan.changes]
    print_table(("Change", "Resource", "Type", "Replaced"), rows)
    if at_risk := [change.resource for change in plan.changes if change.may_lose_data]:
        say(f"Warning: these hold data, and may be replaced by empty ones or removed: {', '.join(at_risk)}")


def _apply(stack: "Stack", plan: "Plan") -> None:
    note("Applying. Interrupting this command does not stop CloudFormation.")
    waiting = {change.resource for change in plan.changes}
    for event in stack.apply(plan):
        name, status = event["LogicalResourceId"], event["ResourceStatus"]
        if status.endswith("COMPLETE"):
            waiting.discard(name)
        reason = event.get("ResourceStatusReason", "") if "FAILED" in status or "ROLLBACK" in status else ""
        done = f"{len(plan.changes) - len(waiting)}/{len(plan.changes)}"
        note(f"{done:>7}  {status:<20} {name} {reason}".rstrip())
