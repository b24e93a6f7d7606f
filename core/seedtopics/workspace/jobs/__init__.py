"""Work in the background: the queue, the worker, and each kind of job."""
