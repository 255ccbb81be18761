"""The commands that draw, play or save a picture, in a run that has no windows."""

from __future__ import annotations

import re
from collections.abc import Callable

from knnpraat.commands.registry import title_key
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.script import parselmouth
from knnpraat.script.arguments import Arguments
from knnpraat.script.state import State
from knnpraat.workspace.workspace import Outcome

_PLAYS = (
    r"(play|hum|view|edit(?! (ranking|constraint|external)))\b.*|stop playing sound"
    r"|(sound (playing|recording)|longsound|cjk font style) (preferences|prefs|settings)"
    r"|mouse selects (inner|outer) viewport|copy to clipboard"
)
_DRAWS = (
    r"(draw|paint|speckle|scatter plot|box plots|line graph|marks|one mark|logarithmic marks"
    r"|one logarithmic mark|(bar|lag|distribution|normal probability|quantile-quantile) plot"
    r"|(horizontal|vertical) error bars plot)\b.*"
    r"|insert picture from file|read from praat picture file|select (inner|outer) viewport"
    r"|erase all|axes|viewport|viewport text|text|text (left|right|top|bottom|special)"
    r"|(solid|plain|dotted|dashed|dashed-dotted) line|line width|arrow size"
    r"|font size|10|12|14|18|24|times|helvetica|palatino|courier|new century schoolbook"
    r"|colou?r|black|white|red|green|blue|yellow|cyan|magenta|maroon|lime|navy|teal|purple|olive"
    r"|pink|silver|gr[ae]y"
)
_ASKS = (
    r"(horizontal|vertical) (mm to (world coordinates|wc)|(world coordinates|wc) to mm)"
    r"|postscript text width \((mm|world coordinates|wc)\)|picture info"
)
_NEEDS_A_SCREEN = r"text width \((mm|world coordinates|wc)\)"
_SAVES = r"(save as|write to) (eps file|fontless eps file \((xipa|silipa)\)|praat picture file)"
_SAVES_OTHERWISE = r"(save as|write to) ((\d+-dpi )?png file|pdf file|windows metafile)"
_USE = re.compile(f"{_ASKS}|{_SAVES}", re.IGNORECASE)

Handler = Callable[[str, Arguments, State], Outcome]


def handler(title: str) -> Handler | None:
    """Return the function that carries out a picture or sound command, or None for any other."""
    handlers: dict[str, Handler] = {
        _PLAYS: _skip,
        _DRAWS: _draw,
        _ASKS: _ask,
        _NEEDS_A_SCREEN: _refuse,
        _SAVES: _save,
        _SAVES_OTHERWISE: _leave_unsaved,
    }
    return next(
        (it for titles, it in handlers.items() if re.fullmatch(titles, title_key(title))), None
    )


def uses_picture(script: str) -> bool:
    """Drawing takes time, so it is done only for a script that will get something from it."""
    return bool(_USE.search(script)) and parselmouth.is_installed()


def _skip(title: str, arguments: Arguments, state: State) -> Outcome:
    state.session.skipped[title] = None
    return Outcome([], [])


def _draw(title: str, arguments: Arguments, state: State) -> Outcome:
    picture = state.session.picture
    if title_key(title) == "erase all":
        picture.is_whole = True
    elif not picture.is_used:
        picture.is_whole = False
    if not picture.is_used:
        return _skip(title, arguments, state)
    from knnpraat.script.parselmouth import drawing

    try:
        drawing.draw(title, arguments, state)
    except KnnPraatError as error:  # the script's measurements matter more than its picture
        picture.is_whole = False
        state.session.context.note(f'Could not carry out "{title}": {error}')
    return Outcome([], [])


def _ask(title: str, arguments: Arguments, state: State) -> Outcome:
    if not parselmouth.is_installed():
        raise missing_extra(f'"{title}" needs Parselmouth', "praat")
    if not state.session.picture.is_whole:
        raise KnnPraatError(f'"{title}" has no answer, as a part of the picture was not drawn.')
    from knnpraat.script.parselmouth import drawing

    return Outcome([], drawing.draw(title, arguments, state))


def _refuse(title: str, arguments: Arguments, state: State) -> Outcome:
    raise KnnPraatError(
        f'"{title}" needs the fonts of a screen, and knnpraat has none. '
        'Use "PostScript text width (mm)".'
    )


def _save(title: str, arguments: Arguments, state: State) -> Outcome:
    if not (state.session.picture.is_whole and parselmouth.is_installed()):
        return _leave_unsaved(title, arguments, state)
    from knnpraat.script.parselmouth import drawing

    drawing.save(title, _file_name(title, arguments), state)
    return Outcome([], [])


def _leave_unsaved(title: str, arguments: Arguments, state: State) -> Outcome:
    state.session.picture.unsaved[state.path(_file_name(title, arguments))] = None
    return Outcome([], [])


def _file_name(title: str, arguments: Arguments) -> str:
    match [arguments.strip()] if isinstance(arguments, str) else arguments:
        case [str(name)]:
            return name
    raise KnnPraatError(f'"{title}" takes one argument: the name of the file.')
