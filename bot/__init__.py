"""Harmtrack. Its public interface is its commands, settings and file formats, not these modules."""
