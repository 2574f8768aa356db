"""What the engine's messages have in common."""


def sentence(text: str) -> str:
    """With a capital first letter. `str.capitalize` would lower the rest."""
    return text[:1].upper() + text[1:]
