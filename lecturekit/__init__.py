"""Models, plots, live demos and exercises for a course on neural networks.

The public names are listed in `__init__.pyi`. Each is imported when it is first used, so a
notebook that needs no scikit-learn does not wait for it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
