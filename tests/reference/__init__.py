"""Belief functions and decisions by enumeration, one row at a time: slow, obvious and independent of the engine.

A region is a frozenset of class names, an element is a frozenset of regions, and a mass function is a dict from
elements to numbers. Given `Fraction`s, the rules and measures are exact.
"""
