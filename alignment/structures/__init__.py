"""The immutable values of an alignment: graphs, links and linguistic labels."""
