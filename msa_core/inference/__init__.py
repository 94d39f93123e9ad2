"""From a file of posts to results, on one core, several or a cluster."""
