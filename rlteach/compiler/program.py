"""Find everything that a call can reach, and name it by its content.

Compiled code is filed under a fingerprint of every function within reach, and of the kind of every
value. After any edit the fingerprint differs, so old code is never picked up.
"""

import struct
from collections.abc import Callable
from functools import cache, partial
from operator import attrgetter, itemgetter
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from rlteach.compiler.bytecode import digest, mentions
from rlteach.compiler.errors import Line
from rlteach.compiler.nodes import (
    HEADER,
    LINES_PER_FUNCTION,
    NUMBERS,
    Array,
    Constant,
    Node,
    Object,
    PythonOnly,
    Tuple,
    is_ours,
    kind_of,
)

ABSENT = (AttributeError, LookupError, ValueError)  # the last is from an empty closure cell
MISSING = object()


class Edge(NamedTuple):
    """`get` takes the parent's value and gives the child's."""

    parent: int
    name: str
    get: Callable[[Any], Any]
    child: Node


class Program:
    """The call `function(*arguments)`, as a graph of nodes that begins at `root`."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.root = Node(Tuple(1 + len(arguments)), 0)
        self.nodes, self.objects = [self.root], list[Node]()
        self.edges, self.aliases = list[Edge](), list[Edge]()  # the first way to a node, and others
        self._values: list[Any] = [(function, *arguments)]
        self._known: dict[int, Node] = {}
        self._attributes, self._assigned = {"__call__"}, set[str]()
        self._add_items(self.root)
        self._add_attributes()
        self._place_words()
        self.is_ours = all(node.ours for node in self.nodes)
        self.reaches_outside = self._reaches_outside()
        self.fingerprint = digest(repr((_compiler_version(), list(map(_describe, self.nodes)))))
        classes = {cls for x in self.objects for cls in x.kind.cls.__mro__[:-1]}
        self._classes = [(vars(cls), dict(vars(cls))) for cls in classes]
        del self._values, self._known

    def is_current(self) -> bool:
        """False once any of its classes has been altered."""
        return all(
            len(now) == len(then) and all(now.get(name) is x for name, x in then.items())
            for now, then in self._classes
        )

    def line(self, word: int) -> Line | None:
        """The learner's line that compiled code noted as it stopped."""
        index, below_def = divmod(word, LINES_PER_FUNCTION)
        code = self.nodes[index].kind
        return Line(code, code.co_firstlineno + below_def) if word else None

    def _add(
        self, parent: Node, name: str, get: Callable[[Any], Any], frozen: bool = False
    ) -> Node | None:
        """The package's constants are `frozen` into the code. A learner's numbers are data, so
        that a slider can change them with no compiling."""
        if name in parent.members:
            return parent.members[name]
        try:
            value = get(self._values[parent.index])
        except ABSENT:
            return None
        kind = (
            Constant(value) if frozen and type(value) in (*NUMBERS, np.float32) else kind_of(value)
        )
        node = self._known.get(id(value)) or Node(kind)
        parent.members[name] = node
        if node.index >= 0:
            self.aliases.append(Edge(parent.index, name, get, node))
        elif not isinstance(node.kind, PythonOnly):
            self.edges.append(Edge(parent.index, name, get, node))
            self._explore(node, value)
        return node

    def _explore(self, node: Node, value: Any) -> None:
        node.index = len(self.nodes)
        self.nodes.append(node)
        self._values.append(value)
        if node.is_function or isinstance(node.kind, Object):
            self._known[id(value)] = node  # two names for one object must go on sharing it
        if node.is_function:
            self._add_outside_values(node, value)
        elif isinstance(node.kind, Object):
            self.objects.append(node)
        elif isinstance(node.kind, Tuple):
            self._add_items(node)
        elif node.kind is MethodType:
            self._add(node, "function", attrgetter("__func__"))
            self._add(node, "self", attrgetter("__self__"))

    def _add_method(self, owner: Node, name: str, get: Callable[[Any], Any], kind: type) -> None:
        """`get` gives the plain function, which is quicker to check than a method bound anew."""
        if name not in owner.members:
            function = self._add(owner, f"{name} unbound", get)
            assert function
            owner.members[name] = Node(kind, members={"function": function, "self": owner})

    def _add_items(self, node: Node) -> None:
        for i in range(node.kind.length):
            self._add(node, str(i), itemgetter(i))

    def _add_outside_values(self, node: Node, function: FunctionType) -> None:
        code, node.ours = function.__code__, is_ours(function)
        mentioned = mentions(code)
        if not mentioned.returns:  # it only raises, which is left to Python
            return
        self._attributes |= mentioned.attributes
        self._assigned |= mentioned.assigned
        for name, *dotted in sorted(mentioned.outside):
            closed = name in code.co_freevars
            get = partial(_cell, code.co_freevars.index(name)) if closed else partial(_global, name)
            found = self._add(node, name, get, frozen=node.ours and not closed)
            for part in dotted:
                if found and found.kind is ModuleType:
                    found = self._add(found, part, attrgetter(part), frozen=node.ours)
        for i in range(-len(function.__defaults__ or ()), 0):
            self._add(
                node, f"default {code.co_varnames[code.co_argcount + i]}", partial(_default, i)
            )
        for name in function.__kwdefaults__ or ():
            self._add(node, f"default {name}", partial(_keyword_default, name))

    def _add_attributes(self) -> None:
        """Any object is taken to need every attribute that any function mentions."""
        tried: dict[Node, set[str]] = {}
        known = 0
        while known < len(self.nodes):
            known = len(self.nodes)
            for node in self.objects:
                for name in sorted(self._attributes - tried.setdefault(node, set())):
                    tried[node].add(name)
                    self._add_attribute(node, name)
            for method in [x for x in self.nodes if x.is_function and "super" in x.members]:
                self._add_inherited(method)

    def _add_attribute(self, node: Node, name: str) -> None:
        value = self._values[node.index]
        in_class = _class_attribute(type(value).__mro__, name)
        if type(in_class) is property:
            self._add_method(node, name, attrgetter(f"__class__.{name}.fget"), property)
        elif isinstance(vars(value).get(name, in_class), tuple):
            node.members[name] = Node(PythonOnly("a tuple", "Give each number a name of its own."))
        elif _is_descriptor(in_class):
            node.members[name] = Node(
                PythonOnly("a descriptor", "Use a plain attribute or method.")
            )
        elif isinstance(in_class, FunctionType) and name not in vars(value):
            self._add_method(node, name, attrgetter(f"{name}.__func__"), MethodType)
        elif name in vars(value) or in_class is not MISSING:
            self._add(node, name, attrgetter(name))

    def _add_inherited(self, method: Node) -> None:
        """What `super().name` means in this method, for each object that may be its `self`."""
        if "__class__" not in method.members:
            return
        cls = self._values[method.members["__class__"].index]
        for node in self.objects:
            if cls in (mro := node.kind.cls.__mro__):
                for name in sorted(mentions(method.kind).attributes):
                    if isinstance(_class_attribute(mro[mro.index(cls) + 1 :], name), FunctionType):
                        inherited = f"{name} above {method.index}"
                        self._add_method(node, inherited, partial(_above, cls, name), MethodType)

    def _reaches_outside(self) -> bool:
        """Whether it can alter something that is not its arguments' own, such as a global array."""
        outside = set[int]()
        for parent, name, _, node in self.edges:
            owner = self.nodes[parent]
            in_class = isinstance(owner.kind, Object) and name not in vars(self._values[parent])
            if parent in outside or owner.is_function or in_class:
                outside.add(node.index)
                if node.is_changeable or (node.assigned and parent in outside):
                    return True
        return any(
            self.nodes[x.parent].is_function and x.child in self.objects for x in self.aliases
        )

    def _place_words(self) -> None:
        for parent, name, _, node in self.edges:
            owner = self.nodes[parent].kind
            node.assigned = (
                node.kind in (float, int, bool)
                and name in self._assigned
                and isinstance(owner, Object)
                and _class_attribute(owner.cls.__mro__[:-1], "__setattr__") is MISSING
            )
        codes = "q" * HEADER
        for node in self.nodes:
            node.offset, codes = len(codes), codes + node.words
        self.size, self.layout = len(codes), struct.Struct(codes)
        # The package's own globals hold still during a piece of work, so one look at them will do.
        steady = {
            x.index
            for x in self.nodes
            if x.is_function
            and x.ours
            and not x.members.keys() & set(x.kind.co_freevars) - {"__class__"}
        }
        for parent, _, _, node in self.edges:
            if parent in steady and node.kind is ModuleType:
                steady.add(node.index)
        self.varying = [
            [x for x in xs if x.parent not in steady] for xs in (self.edges, self.aliases)
        ]
        self.assigned = [edge for edge in self.edges if edge.child.assigned]
        self.changeable = [(x.parent, x.child.index) for x in self.edges if x.child.is_changeable]


def _cell(i: int, function: Any) -> Any:
    return function.__closure__[i].cell_contents


def _global(name: str, function: Any) -> Any:
    names = function.__globals__
    return names[name] if name in names else function.__builtins__[name]


def _default(i: int, function: Any) -> Any:
    return (function.__defaults__ or ())[i]


def _keyword_default(name: str, function: Any) -> Any:
    return (function.__kwdefaults__ or {})[name]


def _above(cls: Any, name: str, value: Any) -> Any:
    return getattr(super(cls, value), name).__func__


def _class_attribute(classes: tuple[type, ...], name: str) -> Any:
    for cls in classes:
        if name in vars(cls):
            return vars(cls)[name]
    return MISSING


def _is_descriptor(value: Any) -> bool:
    """Whether looking it up would run code that the compiler cannot see."""
    return hasattr(value, "__get__") and type(value) not in (FunctionType, staticmethod)


def _describe(node: Node) -> Any:
    kind = node.kind
    if node.is_function:
        kind = mentions(kind).digest
    elif isinstance(kind, Constant) and callable(kind.value):
        kind = getattr(kind.value, "__module__", None), kind.value.__name__
    elif isinstance(kind, Object):
        kind = "object"
    usable = {name: x for name, x in node.members.items() if not isinstance(x.kind, PythonOnly)}
    members = sorted((name, x.index, x.kind is property) for name, x in usable.items())
    return kind if isinstance(kind, Array) else repr(kind), node.assigned, node.ours, members


@cache
def _compiler_version() -> str:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return digest("".join(file.read_text(encoding="utf-8") for file in files))
