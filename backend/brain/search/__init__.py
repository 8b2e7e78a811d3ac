"""Text analysis, the keyword index, vectors, ranking and association.

Hooks import `analysis` and `keywords`, so this file imports nothing.
"""
