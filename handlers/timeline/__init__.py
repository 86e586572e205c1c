"""`timeline [PRODUCT]`: a picture of a product's releases, and of where the clusters stand among them."""

from handlers.timeline.command import timeline

__all__ = ["timeline"]
