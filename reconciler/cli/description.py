"""The former place of these names."""

from reconciler.cli.output import Section, conditions_section, events_section, print_description

__all__ = ["Section", "conditions_section", "events_section", "print_description"]
