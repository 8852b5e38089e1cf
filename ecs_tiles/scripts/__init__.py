"""Running the steps of Scripts."""
