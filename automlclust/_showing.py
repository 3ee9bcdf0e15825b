"""The methods that draw a fitted clustering."""

from automlclust._fitted import FittedBase


class ShowingMixin(FittedBase):
    pass
