from sayso.replacing import replacing

__all__ = ["replacing"]
