"""Bytes to a FaceSet: decoding, sources, names, framing and the gallery file."""
