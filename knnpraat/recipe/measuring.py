"""The step that makes rows of recordings. It is carried out as the files are read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from knnpraat.objects.recipe import Measuring
from knnpraat.recipe.step import Step, Training


class MeasuringStep(Step[Measuring]):
    def describe(self, training: Training) -> Iterator[str]:
        from knnpraat.recordings.measures import measures_of
        from knnpraat.recordings.models import model_sentence

        settings = self.record
        yield self._tokens()
        channel = f"Channel {settings.channel} of the" if settings.channel else "The"
        were = "was" if settings.channel else "were"
        yield f"{channel} recordings {were} measured in the band up to {settings.band} Hz."
        yield from (measure.sentence() for measure in measures_of(settings))
        if settings.model:
            yield model_sentence(settings)

    def _tokens(self) -> str:
        settings = self.record
        if settings.tokens == "whole files":
            return "Each sound file was one token."
        tier = f'the tier "{settings.tier}"' if settings.tier else "the phone tier"
        if settings.tokens == "points":
            return (
                f"Tokens were windows of {1000 * settings.window:g} ms around the points of {tier}."
            )
        return f"Tokens were the labelled intervals of {tier}."

    @property
    def references(self) -> Mapping[str, str]:
        return {
            "Boersma, 1993": "Boersma, P. (1993). Accurate short-term analysis of the fundamental "
            "frequency and the harmonics-to-noise ratio of a sampled sound. Proceedings of the "
            "Institute of Phonetic Sciences, 17, 97–110.",
            "Boersma & Weenink, 2021": "Boersma, P., & Weenink, D. (2021). Praat: Doing phonetics "
            "by computer (Version 6.1.38) [Computer program].",
            "Davis & Mermelstein, 1980": "Davis, S. B., & Mermelstein, P. (1980). Comparison of "
            "parametric representations for monosyllabic word recognition in continuously spoken "
            "sentences. IEEE Transactions on Acoustics, Speech, and Signal Processing, 28, "
            "357–366.",
            "Forrest et al., 1988": "Forrest, K., Weismer, G., Milenkovic, P., & Dougall, R. N. "
            "(1988). Statistical analysis of word-initial voiceless obstruents: Preliminary data. "
            "Journal of the Acoustical Society of America, 84, 115–123.",
            "Jadoul et al., 2018": "Jadoul, Y., Thompson, B., & de Boer, B. (2018). Introducing "
            "Parselmouth: A Python interface to Praat. Journal of Phonetics, 71, 1–15.",
        }
