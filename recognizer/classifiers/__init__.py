"""Classifiers that several systems share. Each maps the features of pairs to label probabilities."""
