"""What is added to numba's compiler for a user's function: resolving names, and checking types."""

import dis
from itertools import pairwise
from typing import Any

import numpy as np
from numba import types
from numba.core import compiler_machinery, interpreter, ir, ir_utils

from ecs_tiles.jit.handles import Handle, Live, Numbered
from ecs_tiles.jit.pointers import Pointer

ARRAY_ATTRIBUTES = {"all", "any", "max", "mean", "min", "ndim", "shape", "size", "sum"}
"""Many of the others, such as `flat` and `take`, check no indexes once compiled."""


class Refusal(Exception):
    """Its arguments are a cause and a place in the source."""


class Pass(compiler_machinery.FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()


class CautiousInterpreter(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        pass


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class RepairWalrus(Pass):
    """numba drops the value of `(name := value)` as unused. Such a function is translated again."""

    _name = "ecs_tiles_repair_walrus"

    def run_pass(self, state: Any) -> bool:
        names = [instruction.opname for instruction in dis.get_instructions(state.func_id.code)]
        if found := any(a == "COPY" and b.startswith("STORE_") for a, b in pairwise(names)):
            state.func_ir = CautiousInterpreter(state.func_id).interpret(state.bc)
        return found


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class ResolveNames(Pass):
    """Replace each global or captured name, such as `a.b.c`, by `Program._resolve`'s result."""

    _name = "ecs_tiles_resolve_names"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement, path in self._outside_names(state, block):
                place, name = statement.loc, ".".join(path)
                value = state.resolve(path, place)
                statement.value = ir.Global(name, value, place)
                if isinstance(value, Live):
                    holder = block.scope.redefine("$live", place)
                    block.body.insert(
                        block.body.index(statement), ir.Assign(statement.value, holder, place)
                    )
                    statement.value = ir.Expr.getattr(holder, "value", place)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True

    def _outside_names(self, state: Any, block: Any) -> list[tuple[Any, tuple[str, ...]]]:
        found: list[tuple[Any, tuple[str, ...]]] = []
        for statement in block.find_insts(ir.Assign):
            value, operation = statement.value, getattr(statement.value, "op", None)
            if operation == "make_function":
                raise Refusal("define helpers outside the function.", statement.loc)
            if isinstance(value, ir.Global | ir.FreeVar):
                path: tuple[str, ...] = (value.name,)
                try:
                    state.look_up(path)
                except KeyError:
                    if value.value is not ir.UNDEFINED:  # numba's own, for syntax such as slices.
                        continue
            elif operation == "getattr" and found and self._extends(state, value, *found[-1]):
                owner, path = found.pop()
                owner.value, path = ir.Const(None, owner.loc), (*path, value.attr)
            else:
                continue
            try:
                state.look_up(path)
            except (KeyError, AttributeError):
                raise Refusal(f"{'.'.join(path)} is not defined.", statement.loc) from None
            found.append((statement, path))
        return found

    def _extends(self, state: Any, getter: Any, owner: Any, path: tuple[str, ...]) -> bool:
        fresh = getter.value is owner.target and owner.target.is_temp
        return bool(fresh and not isinstance(state.look_up(path), np.ndarray | str))


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class CheckTypes(Pass):
    """Refuse what numba would let through wrong or unchecked, such as a fraction for an int."""

    _name = "ecs_tiles_check_types"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for write in block.find_insts(ir.SetAttr):
                handle, given = state.typemap[write.target.name], state.typemap[write.value.name]
                state.written.add((handle, write.attr))
                if isinstance(handle, Handle) and not _suits(given, handle.type_of(write.attr)):
                    raise Refusal(f"{handle.name}.{write.attr} cannot be {given}.", write.loc)
            for read in block.find_exprs("getattr"):
                owner = state.typemap[read.value.name]
                if isinstance(owner, types.Array) and read.attr not in ARRAY_ATTRIBUTES:
                    raise Refusal(f"an array has no {read.attr} here.", read.loc)
                if isinstance(owner, Pointer) and owner.path:
                    raise Refusal(f"keep {owner.path} in a variable of its own.", read.loc)
                if isinstance(owner, Handle) and read.attr == owner.id_field:
                    cause = f"{owner.name}.{read.attr} is Shared: it can be assigned, but not read."
                    raise Refusal(f"{cause} Keep the id in a field of your own.", read.loc)
                kind = getattr(owner, "instance_class", object)
                if isinstance(kind, type) and issubclass(kind, Numbered):
                    raise Refusal(f"only an IntEnum has a {read.attr} here.", read.loc)
            for access in (*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)):
                index = state.typemap[access.index.name]
                parts = index if isinstance(index, types.BaseTuple) else [index]
                if any(isinstance(part, types.Array | types.List) for part in parts):
                    raise Refusal("an index is a number or a slice here.", access.loc)
        return False


def _suits(given: Any, wanted: Any) -> bool:
    if isinstance(given, types.Optional):  # None is refused when it comes.
        given = given.type
    if isinstance(wanted, types.UniTuple):
        alike = isinstance(given, types.BaseTuple) and len(given) == len(wanted)
        return alike and all(_suits(part, wanted.dtype) for part in given)
    if isinstance(wanted, types.EnumMember):
        by_number = isinstance(wanted, types.IntEnumMember) and isinstance(given, types.Integer)
        return by_number or bool(given == wanted)
    whole = isinstance(given, types.Integer | types.Boolean | types.IntEnumMember)
    return whole or (isinstance(given, types.Float) and not isinstance(wanted, types.Integer))
