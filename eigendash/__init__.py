"""Eigenfaces: see how PCA turns faces into a few numbers, and recognise people with it."""

import lazy_loader

# __init__.pyi lists the names. Each loads on first use, so a program pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
