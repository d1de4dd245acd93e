# Doubles a number.
twice() { r=$(($1 * 2)); }

# Multiplies a number by itself.
square() { r=$(($1 * $1)); }

# Changes a number's sign.
negate() { r=$((0 - $1)); }
