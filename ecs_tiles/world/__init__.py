"""One map, its entities and the pipeline that runs them."""
