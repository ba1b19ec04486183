"""Briscoe and Carroll's grammatical relations, mapped from CCG dependencies."""
