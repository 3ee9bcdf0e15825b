"""The methods that save a fitted clustering."""

from automlclust._fitted import FittedBase


class SavingMixin(FittedBase):
    pass
