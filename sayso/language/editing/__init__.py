"""What an edit does to a note's text. Pure: no model, no clock and no database."""

from sayso.language.editing.edits import Ambiguous, Applied, Impossible, Proposed, apply_edit

__all__ = ["Ambiguous", "Applied", "Impossible", "Proposed", "apply_edit"]
