"""Tables of phrases and the small rules that use them. Start reading at `turns.parse`."""
