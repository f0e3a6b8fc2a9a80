"""How a section of the report says that it has nothing to show."""


class SectionSkipped(Exception):
    """The inputs don't support this section. The page gives the message as the reason."""
