"""People's ratings of topic labels, after Section 5 of the BART-TL paper."""
