# Functions for stock.
