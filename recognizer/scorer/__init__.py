"""The clause scorer: which clauses to score, and the pretrained network that scores them."""
