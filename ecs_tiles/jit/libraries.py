"""Compiling kernels sooner, by leaving out steps that numba takes for every function."""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler


class KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised in the end, so its functions need no turn of their own."""
        module.data_layout = self._codegen._data_layout


class HelperLibrary(KernelLibrary):
    """A helper only ever runs as a copy inside a kernel, so it gets no machine code of its own."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        """One round of the optimiser will do. numba has two, to prune reference counts."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    library: type[KernelLibrary] = KernelLibrary

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class HelperCompiler(KernelCompiler):
    library = HelperLibrary
