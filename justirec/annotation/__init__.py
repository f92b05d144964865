"""People label EDUs in spreadsheets, as in section 2.1 of the 2019 paper, and their labels train the classifier."""
