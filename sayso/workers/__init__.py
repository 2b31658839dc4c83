"""The roles of the pipeline, in order: admit, classifier, handler, reply, sweeper."""
