# Prints tab-separated orders as a table.
BEGIN { FS = "\t" }
{ printf "%s  %-20s %8.2f\n", $1, $2, $3 }
