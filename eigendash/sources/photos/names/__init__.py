"""Naming the people in photos by their paths, and checking those names against the faces."""
