"""Standings: recomputed whole from the points, published as snapshots, never patched."""
