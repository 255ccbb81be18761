"""Recordings as a source of rows: from sounds and TextGrids to a table, and back.

`corpus` checks all sounds with their TextGrids, and lists their `tokens`.
`selection` keeps those that are asked for in a `table`, and `measuring` fills that in: through the
files in `measures/`, and a pretrained network in `models`. `labelling` writes answers back.
"""
