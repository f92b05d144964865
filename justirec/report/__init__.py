"""`report.html`: what shoppers would get from a run, and then how its models measure."""
