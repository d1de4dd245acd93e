# Functions for prices.
