"""The stages from text to verdict, with training and model files."""
