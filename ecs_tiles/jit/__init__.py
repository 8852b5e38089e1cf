"""Compiling with numba: the engine's kernels, users' functions, threads and the cache on disk."""
