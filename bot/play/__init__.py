"""The use cases. Each checks permission, loads, applies the engine and saves, in one transaction.

Text in this package is plain, with no Discord formatting.
"""
