"""Praat's other commands and types, through Parselmouth.

Only `praat` imports Parselmouth, and the interpreter reaches it when a call first needs it.
"""
