"""The colour of each kind, in a notebook and in displaCy, which reads it by entry point."""

COLOUR_BY_KIND = {"condition": "#6cc0ee", "suggestion": "#74d191", "reason": "#d6a0ee"}
