from .step import Dbt

__all__ = ["Dbt"]
