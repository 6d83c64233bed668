"""The models that predict tags, behind one interface."""

import lazy_loader

# The names in __init__.pyi load on first use, so that the command line can list the models without them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
