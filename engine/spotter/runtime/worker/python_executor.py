"""Loading an app's Python workers."""

import hashlib
import sys
import traceback
from collections.abc import Callable
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from spotter.errors import SpotterError


class WorkersFolder:
    """An app's `workers/` as a package of its own, so two apps' modules never collide."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._package = f"spotter_app_{hashlib.sha256(bytes(self._folder)).hexdigest()[:8]}"
        for name in list(sys.modules):
            if name.partition(".")[0] == self._package:
                del sys.modules[name]
        invalidate_caches()
        spec = ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = [str(self._folder)]
        sys.modules[self._package] = module_from_spec(spec)

    def handler(self, entrypoint: str) -> Callable[[Any], Any]:
        file = self._folder / entrypoint
        parts = [part.replace(".", "-") for part in Path(entrypoint).with_suffix("").parts]
        name = ".".join([self._package, *parts])
        if name not in sys.modules:
            spec = spec_from_file_location(name, file)
            assert spec and spec.loader
            sys.modules[name] = module_from_spec(spec)
            try:
                spec.loader.exec_module(sys.modules[name])
            except (Exception, SystemExit) as error:
                raise SpotterError(f"cannot load {_explain(file, error)}") from None
        if not callable(handle := getattr(sys.modules[name], "handle", None)):
            raise SpotterError(f"{file} defines no function handle(task)")
        return handle  # type: ignore[no-any-return]


def _explain(file: Path, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
    text = f"{file}{lines[-1] if lines else ''}: {type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and file.with_name(f"{error.name}.py").exists():
        text += f" (write `from . import {error.name}`)"
    return text
