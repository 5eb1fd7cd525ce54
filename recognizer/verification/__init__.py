"""Checking a text against its sources, claim by claim."""

from recognizer.verification.sources import IndexedSources, Sources, index_sources
from recognizer.verification.verifier import create_claim_inputs, verify

__all__ = ["IndexedSources", "Sources", "create_claim_inputs", "index_sources", "verify"]
