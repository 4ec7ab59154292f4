"""Work on a Dask cluster. Nothing here imports Dask until a scheduler is named."""

from demur.cluster.connection import Cluster, connect

__all__ = ["Cluster", "connect"]
