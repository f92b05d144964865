"""The Ray session and the resources it offers."""
