"""The methods that explain a fitted clustering."""

from automlclust._fitted import FittedBase


class ExplainingMixin(FittedBase):
    pass
