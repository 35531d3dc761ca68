"""A Farkle scorekeeper that reads real dice. Its commands and routes are its public interface."""
