"""The steps of reading a paste: say what each line is, find where recipes begin, then sort each one's lines."""
