"""Observes the warehouse, compares it with the contract, and applies the operations that remove each difference."""
