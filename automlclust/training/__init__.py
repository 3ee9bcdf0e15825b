"""Train MetaIVM: on your own labelled data, or from nothing on generated data."""

from automlclust.training._build import train_metaivm

__all__ = ["train_metaivm"]
