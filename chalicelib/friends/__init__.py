"""Friend lists, and rankings among friends."""
