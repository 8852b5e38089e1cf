"""A compiled kernel as bare machine code.

numba's own form has types and LLVM's code too, and takes ten times as long to load.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numba
from llvmlite import binding
from numba import _dynfunc
from numba.core import registry


class MachineCode(NamedTuple):
    object_file: bytes
    entry_name: str
    """The symbol of the function that Python calls."""
    environment_name: str
    """The symbol of the pointer through which that finds its `constants`."""
    constants: list[Any]

    @classmethod
    def of(cls, compiled: Any) -> "MachineCode":
        names = compiled.fndesc.llvm_cpython_wrapper_name, compiled.fndesc.env_name
        return cls(compiled.library._get_compiled_object(), *names, compiled.environment.consts)

    def link(self, name: str) -> Callable[..., Any]:
        """Put it in this process, for good. The caller holds numba's lock."""
        environment = _dynfunc.Environment({})
        environment.consts[:] = self.constants
        codegen = registry.cpu_target.target_context.codegen()
        engine = codegen._engine._ee
        engine.add_object_file(binding.ObjectFileRef.from_data(self.object_file))
        engine.finalize_object()
        codegen.set_env(self.environment_name, environment)
        address = engine.get_function_address(self.entry_name)
        entry: Callable[..., Any] = _dynfunc.make_function(
            numba, name, "", address, environment, ()
        )
        return entry


def type_checked(entry: Callable[..., Any], function: Any, types: tuple[Any, ...]) -> Any:
    """`entry`, behind numba's check of its arguments, which takes microseconds."""
    dispatcher = numba.njit(function)
    signature = SimpleNamespace(args=types)
    dispatcher.add_overload(
        SimpleNamespace(signature=signature, entry_point=entry, objectmode=False)
    )
    dispatcher.disable_compile()
    return dispatcher
