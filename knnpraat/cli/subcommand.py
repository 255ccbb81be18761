"""What every subcommand has: a group, an example, `--json`, `--jobs` and `--scheduler`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import click

from knnpraat.cli import terminal
from knnpraat.cli.completion import object_names
from knnpraat.cli.pipes import unread_output_dropped
from knnpraat.cli.topics import by_topic
from knnpraat.commands.resources import parallel
from knnpraat.commands.signature import Group


def common_options() -> list[click.Option]:
    """They change no answer, so they are no settings, and no history records them."""
    return [
        click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
        click.Option(
            ["--jobs"],
            type=click.IntRange(min=1),
            metavar="N",
            help="Use at most N threads. Default: one for each usable core.",
        ),
        click.Option(
            ["--scheduler"], metavar="ADDRESS", help="Send long work to this Dask cluster."
        ),
    ]


class Subcommand(click.Command):
    def __init__(self, *args: Any, group: Group, examples: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.group = group
        self.examples = [f"knnpraat {example}".rstrip() for example in examples]
        self.own_options = [it for it in self.params if isinstance(it, click.Option)]
        self.params += common_options()

    @property
    def summary(self) -> str:
        return " ".join(inspect.cleandoc(self.help or "").split("\n\n")[0].split())

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name not in ("-w", "--workspace"):
                raise
            advice = f"The workspace comes first: knnpraat -w FILE {self.name} ..."
            raise click.UsageError(advice, ctx) from None

    def invoke(self, ctx: click.Context) -> Any:
        means = parallel(jobs=ctx.params.pop("jobs"), scheduler=ctx.params.pop("scheduler"))
        settings = {
            it.opts[-1].lstrip("-").replace("-", "_"): ctx.params[str(it.name)]
            for it in self.own_options
        }
        # A script that keeps nothing may print for ever, so a closed pipe does end that.
        pipes = nullcontext() if settings.get("keep") is False else unread_output_dropped()
        with terminal.running_with(settings), pipes, means:
            return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [it for it in self.get_params(ctx) if isinstance(it, click.Option)]
        for topic, members in by_topic(options).items():
            with formatter.section(topic):
                formatter.write_dl(list(filter(None, (it.get_help_record(ctx) for it in members))))

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for example in self.examples:
                formatter.write(f"  {example}\n")


def subcommand(
    name: str, group: Group, example: str, **options: Any
) -> Callable[[Callable[..., None]], Subcommand]:
    """Declare a handwritten subcommand. Its function gets the workspace's path first."""

    def declare(function: Callable[..., None]) -> Subcommand:
        examples = [f"{name} {example}"]
        make = click.command(name, cls=Subcommand, group=group, examples=examples, **options)
        return make(click.pass_obj(function))

    return declare


def objects_argument(name: str, metavar: str, required: bool = False) -> Callable[[Any], Any]:
    return click.argument(
        name, nargs=-1, required=required, metavar=metavar, shell_complete=object_names()
    )


objects_or_selection = objects_argument("objects", "[OBJECT]...")
