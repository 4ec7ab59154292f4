"""Belief functions over batches of rows: masses, measures, decision criteria and combination rules.

Pure arrays: nothing here knows of plans or files. Rows are the last axis of every array.
"""
