"""Drawing only: state or a result goes in, and a message comes out."""
