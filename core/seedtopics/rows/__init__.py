"""Tagged rows as plain data, whether from a run or a tagged file, and what is read from them."""
