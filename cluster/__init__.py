"""Getting a command onto Ray: sessions, resources, checks, jobs, and a local cluster."""
