"""The commands that only draw or play, which a run without windows can do without."""

from __future__ import annotations

import re
from functools import cache

_BEGINNINGS = (
    "draw|paint|speckle|play|scatter plot|box plots|bar plot|line graph|normal probability plot"
    "|quantile-quantile plot|marks|one mark|logarithmic marks|one logarithmic mark"
    "|insert picture|select (inner|outer) viewport"
)
_TITLES = (
    "erase all|axes|viewport|viewport text|text|text (left|right|top|bottom|special)"
    "|(solid|plain|dotted|dashed|dashed-dotted) line|line width|arrow size|speckle size"
    "|font size|10|12|14|18|24|times|helvetica|palatino|courier|new century schoolbook"
    "|colou?r|black|white|red|green|blue|yellow|cyan|magenta|maroon|lime|navy|teal|purple|olive"
    "|pink|silver|gr[ae]y|mouse selects (inner|outer) viewport|copy to clipboard|view & edit|edit"
    "|(save as|write to) .*(pdf|png|eps|praat picture|windows meta) ?file"
)


@cache
def only_shows(title_key: str) -> bool:
    return bool(re.fullmatch(rf"({_BEGINNINGS})\b.*|{_TITLES}", title_key))
