"""Features that several systems share. A paper's own features are in its package under `systems`."""
