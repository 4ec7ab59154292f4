"""Demur's policy language: text to a validated plan. It imports no numeric library.

`demur_dsl.compiler` is the way in.
"""
