"""The lectures' mathematics in NumPy, with no plotting and no widgets."""
