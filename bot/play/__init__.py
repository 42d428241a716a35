"""Use cases: who may do it, load, apply the engine and save, in one transaction. All text here is plain."""
