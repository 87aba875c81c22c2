"""A module for each platform that a connector reads. Each lists its classes in PLATFORMS."""

import importlib
import pkgutil


def all_platforms():
    modules = [
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    ]
    return [platform for module in modules for platform in getattr(module, "PLATFORMS", [])]
