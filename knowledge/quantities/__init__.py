"""Parses numbers, measures, dates and times into values, compares them and computes with them."""

from knowledge.quantities.arithmetic import (
    add_quantities,
    divide_quantities,
    is_rounded_to,
    multiply_quantities,
    subtract_quantities,
)
from knowledge.quantities.comparison import compare
from knowledge.quantities.scanner import bounded_by, find_quantities
from knowledge.quantities.time_arithmetic import between, shift
from knowledge.quantities.values import Mention, Quantity

__all__ = [
    "Mention",
    "Quantity",
    "add_quantities",
    "between",
    "bounded_by",
    "compare",
    "divide_quantities",
    "find_quantities",
    "is_rounded_to",
    "multiply_quantities",
    "shift",
    "subtract_quantities",
]
