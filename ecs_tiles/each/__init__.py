"""`World.each`, and the World as its compiled functions see it."""
