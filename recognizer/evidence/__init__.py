"""Selection of the source sentences that a claim is judged against."""
