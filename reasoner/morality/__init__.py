"""Moral graphs (Verma and Pearl 1993): building them, recognising them, and why that is hard."""
