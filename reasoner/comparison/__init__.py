"""Whether two graphs produce the same observed distributions."""
