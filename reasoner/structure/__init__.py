"""Separation, independences, the projection and the skeleton."""
