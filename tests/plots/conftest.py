import pytest
from matplotlib.figure import Figure

from knnpraat import Context, plot


class Drawn:
    """What a figure that went into a file shows."""

    def __init__(self, figure):
        self.axes = figure.axes[0]

    @property
    def panels(self):
        return {panel.get_title(): panel for panel in self.axes.child_axes}

    @property
    def titles(self):
        return self.axes.get_xlabel(), self.axes.get_ylabel()

    @property
    def reversed(self):
        return self.axes.xaxis_inverted(), self.axes.yaxis_inverted()

    @property
    def caption(self):
        return self.axes.get_title("left").replace("\n", " ")

    @property
    def legend(self):
        return [text.get_text() for text in self.axes.get_legend().get_texts()]

    @property
    def texts(self):
        return [text.get_text() for text in self.axes.texts]

    @property
    def marks(self):
        return [line for line in self.axes.lines if line.get_linestyle() == "None"]

    @property
    def points(self):
        return sorted(point for line in self.marks for point in line.get_xydata().tolist())


@pytest.fixture
def saved(monkeypatch):
    """Each figure that is saved, as it is saved."""
    figures, save = [], Figure.savefig

    def watched(figure, *arguments, **options):
        save(figure, *arguments, **options)
        figures.append(Drawn(figure))

    monkeypatch.setattr(Figure, "savefig", watched)
    return figures


@pytest.fixture
def notes():
    return []


@pytest.fixture
def draw(tmp_path, saved, notes):
    def draw(*objects, **settings):
        """At 72 dpi, where a pixel is a point."""
        context = Context(note=notes.append)
        plot(*objects, output=tmp_path / "x.png", force=True, dpi=72, context=context, **settings)
        return saved[-1]

    return draw
