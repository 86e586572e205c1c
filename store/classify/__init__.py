"""What kind of change an entry describes, read from its words."""

from store.classify.breaking import breaks
from store.classify.kinds import kind_of
from store.classify.references import component_of, cves_in, tickets_in

__all__ = ["breaks", "component_of", "cves_in", "kind_of", "tickets_in"]
