"""Harmtrack. Its public interface is its commands, settings and file formats, not these modules."""

__version__ = "4.0.0"
