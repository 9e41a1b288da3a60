"""Faces as shape and texture: optical flow, warps and the appearance model."""
