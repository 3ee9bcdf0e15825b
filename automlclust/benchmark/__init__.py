"""Compare clusterers, and reproduce the studies that automlclust builds on."""
