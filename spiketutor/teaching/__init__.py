"""What the notebooks use to teach: sliders, answer checks and practice questions."""

from spiketutor.teaching._check import Feedback, check
from spiketutor.teaching._practice import Practice, practice
from spiketutor.teaching._searches import compare_searches
from spiketutor.teaching._slider import slider
from spiketutor.teaching._source import show_source

__all__ = [
    "Feedback",
    "Practice",
    "check",
    "compare_searches",
    "practice",
    "show_source",
    "slider",
]
