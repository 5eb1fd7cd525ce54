"""Building the bundled models: training data, the scorer's adapter and the classifiers."""
