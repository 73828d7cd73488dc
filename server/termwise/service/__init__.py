"""What the front doors share: profiles, the cache, the one priority queue."""
