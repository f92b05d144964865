"""People's judgements in spreadsheets: labels for EDUs (the 2019 paper's section 2.1), and ratings of outputs (4.5)."""
