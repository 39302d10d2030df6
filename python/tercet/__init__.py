"""Tercet's Python interfaces."""
