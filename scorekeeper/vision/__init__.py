"""Seeing dice: cameras, the reader, and following throws. Knows nothing of Farkle."""
