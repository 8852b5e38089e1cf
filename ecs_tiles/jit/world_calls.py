"""The pass that finds uses of `world` in a user's function, and puts compiled ones in their place.

It runs before types are inferred, so classes, names and dicts can be arguments. A Dialect says
what the World has, and what each use becomes.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numba import types
from numba.core import compiler_machinery, ir, ir_utils

from ecs_tiles.errors import hint
from ecs_tiles.jit.handles import ComponentClass, IntConstant, Numbered
from ecs_tiles.jit.optionals import REPLACEMENTS
from ecs_tiles.jit.passes import Pass, Refusal
from ecs_tiles.jit.pointers import Pointer, pointer_maker


class Operand(NamedTuple):
    """An argument that is known only when the code runs: which of those in its call it is."""

    position: int


class Call(NamedTuple):
    """Its arguments are constants, packed classes, Operands, and dicts of these."""

    path: str
    args: list[Any]
    keywords: dict[str, Any]
    file: str
    line: int


class Dialect(Protocol):
    state: Any
    """The NamedTuple that `world` points to."""
    components: list[type[Any]]
    """The packed classes that the code knows, by the index that it knows them by."""
    usage: Any
    """All else that running the code needs, as plain data."""

    def paths(self) -> Collection[str]:
        """All that may be named, such as "world.grid" and "world.grid.at"."""

    def named(self) -> Collection[type[Any]]:
        """The packed classes that the code may know without naming them in Python."""

    def getter(self, path: str) -> Callable[..., Any] | None:
        """For a path that is a value, a compiled function of the state that gives it."""

    def translate(self, call: Call) -> tuple[int, Callable[..., Any], list[Any]]:
        """The call's number, a compiled function, and its arguments. It may raise TypeError.

        The function is first given the state, that number and the Operands, as one tuple.
        """

    def loop_parts(self, kinds: Mapping[str, type[Any]]) -> dict[str, Any]:
        """Compiled `(state, slot)` functions: a handle for each name, and for "" the id or 0."""


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class RewriteWorldCalls(Pass):
    _name = "ecs_tiles_rewrite_world_calls"

    def run_pass(self, state: Any) -> bool:
        rewriter = Rewriter(state)
        for block in state.func_ir.blocks.values():
            block.body = [new for old in block.body for new in rewriter.rewrite(old, block.scope)]
        for statement, value in rewriter.replacements:
            statement.value = value
        for block in state.func_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if any(statement.value is table for table in rewriter.tables):
                    statement.value = ir.Const(None, statement.loc)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        state.typingctx.refresh()  # It has yet to hear of the intrinsics that were made just now.
        return True


class Rewriter:
    def __init__(self, state: Any) -> None:
        self._dialect: Dialect = state.dialect
        self._definitions, self._parameters = state.func_ir._definitions, state.args
        self.replacements: list[tuple[Any, Any]] = []
        self.tables: list[Any] = []
        """The dicts that calls have taken apart."""

    def rewrite(self, statement: Any, scope: Any) -> list[Any]:
        """The statement, after any that its replacement needs."""
        self._scope, self._place, self._before = scope, statement.loc, list[Any]()
        if isinstance(statement, ir.SetAttr) and (path := self._path(statement.target)):
            raise Refusal(f"{path}.{statement.attr} cannot be assigned here.", statement.loc)
        value: Any = statement.value if isinstance(statement, ir.Assign) else None
        if isinstance(value, ir.Global) and "try_block" in value.name:
            raise Refusal("there is no `try` with a World. Ask `exists` or `has`.", statement.loc)
        operation = value.op if isinstance(value, ir.Expr) else None
        if operation == "getattr" and (path := self._path(value.value)):
            self.replacements.append((statement, self._attribute(path, value)))
        elif operation == "call" and (path := self._path(value.func)):
            self.replacements.append((statement, self._call(path, value)))
        elif operation == "call" and self._lacks_low(value):
            value.args = [self._constant(0), *value.args]
        elif operation in ("binop", "unary") and value.fn in REPLACEMENTS:
            operands = [value.lhs, value.rhs] if operation == "binop" else [value.value]
            if any(map(self._may_be_none, operands)):
                statement.value = self._invoke(REPLACEMENTS[value.fn], *operands)
        return [*self._before, statement]

    def _source(self, variable: Any, seen: tuple[str, ...] = ()) -> Any:
        """The one expression, constant or parameter type that a variable holds, or None."""
        found = []
        for value in self._definitions.get(variable.name, ()):
            if isinstance(value, ir.Var) and value.name not in seen:
                found.append(self._source(value, (*seen, variable.name)))
            elif not isinstance(value, ir.Var):
                found.append(self._parameters[value.index] if isinstance(value, ir.Arg) else value)
        return found[0] if found and all(other is found[0] for other in found) else None

    def _path(self, variable: Any) -> str:
        """The part or method of the World that a variable holds, if any."""
        source = self._source(variable)
        if isinstance(source, ir.Expr) and source.op == "getattr":
            owner = self._path(source.value) if source.value.name != variable.name else ""
            path = f"{owner}.{source.attr}"
            return path if owner and not self._dialect.getter(path) else ""
        return source.path if isinstance(source, Pointer) else ""

    def _may_be_none(self, variable: Any) -> bool:
        source = self._source(variable)
        certain = getattr(source, "op", None) in ("getattr", "binop")
        return not (certain or isinstance(source, ir.Const | ir.Global))

    def _lacks_low(self, call: Any) -> bool:
        """Whether it is `rng.integers(high)`, for which numba wants both bounds."""
        method = self._source(call.func)
        named = isinstance(method, ir.Expr) and method.op == "getattr" and method.attr == "integers"
        return named and len(call.args) == 1 and "high" not in dict(call.kws)

    def _attribute(self, owner: str, read: Any) -> Any:
        path, paths = f"{owner}.{read.attr}", self._dialect.paths()
        if path not in paths:
            names = [name for its, _, name in (p.rpartition(".") for p in paths) if its == owner]
            cause = f"compiled code has no {path}. Use it outside `each`.{hint(read.attr, names)}"
            raise Refusal(cause, self._place)
        if getter := self._dialect.getter(path):
            return self._invoke(getter, self._state(read.value))
        return self._invoke(pointer_maker(self._dialect.state, path), read.value)

    def _call(self, path: str, call: Any) -> Any:
        if call.vararg or call.varkwarg:
            raise Refusal(f"write out the arguments of {path}, without a *.", self._place)
        operands: list[Any] = []
        args = [self._argument(variable, operands) for variable in call.args]
        keywords = {name: self._argument(variable, operands) for name, variable in call.kws}
        try:
            number, function, given = self._dialect.translate(
                Call(path, args, keywords, self._place.filename, self._place.line)
            )
        except TypeError as error:
            raise Refusal(f"{path}: {str(error).rstrip('.')}.", self._place) from None
        context = self._tuple(
            self._state(call.func), self._constant(number), self._tuple(*operands)
        )
        given = [operands[g.position] if type(g) is Operand else self._constant(g) for g in given]
        return self._invoke(function, context, *given)

    def _argument(self, variable: Any, operands: list[Any]) -> Any:
        source = self._source(variable)
        value = source.value if isinstance(source, ir.Const | ir.Global) else source
        kind = value.instance_type if isinstance(value, types.TypeRef) else value
        if isinstance(kind, ComponentClass):
            return kind.kind
        if isinstance(value, types.StringLiteral):  # A helper's parameter.
            return value.literal_value
        if isinstance(value, IntConstant | Numbered):
            return value.name if isinstance(value, Numbered) else value.value
        if value is not source and not callable(value):
            return value
        if isinstance(source, ir.Expr) and source.op == "build_map" and variable.is_temp:
            self.tables.append(source)
            pairs = [[self._argument(part, operands) for part in item] for item in source.items]
            return dict(map(tuple, pairs))
        operands.append(variable)
        return Operand(len(operands) - 1)

    def _state(self, variable: Any) -> Any:
        return self._assign(self._invoke(pointer_maker(self._dialect.state), variable))

    def _tuple(self, *items: Any) -> Any:
        return self._assign(ir.Expr.build_tuple(list(items), self._place))

    def _invoke(self, function: Any, *arguments: Any) -> Any:
        return ir.Expr.call(self._constant(function), list(arguments), (), self._place)

    def _constant(self, value: Any) -> Any:
        """numba would compile the callee again for each plain int, but not for numpy's."""
        value = np.int64(value) if type(value) is int else value
        return self._assign(ir.Global("constant", value, self._place))

    def _assign(self, value: Any) -> Any:
        variable = self._scope.redefine("$world", self._place)
        self._before.append(ir.Assign(value, variable, self._place))
        return variable
