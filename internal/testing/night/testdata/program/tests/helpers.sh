expect negate 3 -3
