"""`Run`: the order of the steps, and what is out of date. The one place that joins the core to Ray."""
