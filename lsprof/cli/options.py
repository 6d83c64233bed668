"""Options that several commands share."""

import functools
import inspect
import shlex
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lsprof.cli.output import note
from lsprof.cli.paths import require_inputs_spared
from lsprof.errors import InputError
from lsprof.settings import BUILDERS, Decay, Measure, Settings
from lsprof.units import say_distance

if TYPE_CHECKING:
    from lsprof.corpus.corpus import Corpus

    Builder = str
else:
    Builder = Literal[*BUILDERS]

PLACE_HELP = "A town, state or country, COLUMN=VALUE, A+B, LAT,LON or 'global'."

FormatOption = Annotated[
    Literal["text", "csv", "json"], typer.Option("--format", help="How to print results.")
]
PlacesOption = Annotated[list[str], typer.Option("--at", metavar="PLACE", help=f"{PLACE_HELP} Repeatable.")]
MeasureOption = Annotated[Measure, typer.Option(help="The similarity between tags.")]
BuilderOption = Annotated[Builder, typer.Option(help="How each tag's parent is chosen.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The seed of every random choice.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace what is at the destination.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this dask.distributed scheduler.")
]


def as_flag(name: str, value: object) -> str:
    """An option as it is typed in a shell."""
    flag = "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}"


def place_option(
    at: Annotated[list[str] | None, typer.Option(metavar="PLACE", help=PLACE_HELP)] = None,
) -> str | None:
    """One place. Other commands take several, so a second is refused rather than allowed to win."""
    if at and len(at) > 1:
        raise InputError(f"This command takes one --at, not {len(at)}.")
    return at[0] if at else None


def zone_options(
    band: Annotated[
        str | None,
        typer.Option(
            metavar="DISTANCE",
            help="How far is local: 80km, 50mi, or miles. By default 50, or less in a one-city corpus.",
        ),
    ] = None,
    alpha: Annotated[float, typer.Option(help="How fast weight falls beyond the band.")] = Settings.alpha,
    decay: Annotated[Decay, typer.Option(help="The shape of that fall.")] = "power",
    shrink: Annotated[
        float, typer.Option(help="Weight, in users, of the global similarity.")
    ] = Settings.shrink,
) -> Settings:
    return Settings(Settings.band if band is None else band, alpha, decay, shrink)  # type: ignore[arg-type]


def _with_band_of(corpus: "Corpus", settings: Settings) -> Settings:
    band = corpus.settings.band
    if band != settings.band:
        note(f"Nearly all users are in one area, so the band is {say_distance(band)}; --band changes it.")
    return replace(settings, band=band)


def option_groups(**groups: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replace each named parameter of a command by the options of the function that builds its value.

    Groups are built in the order given, so name the cheap ones first.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        members = {name: inspect.signature(build).parameters for name, build in groups.items()}
        own = inspect.signature(command).parameters
        expanded = [member for name in own for member in members.get(name, {name: own[name]}).values()]

        @functools.wraps(command)
        def run(**values: Any) -> None:
            require_inputs_spared(values)
            has_default_band = values.get("band", "") is None
            built = {name: groups[name](**{key: values.pop(key) for key in members[name]}) for name in groups}
            if has_default_band and "corpus" in built:
                built["settings"] = _with_band_of(built["corpus"], built["settings"])
            command(**built, **values)

        parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in expanded]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
