"""The static checks: faults that would make rules silently mean something else. Sandbox only."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from clingo import SymbolType
from clingo.ast import AST, ASTType, BinaryOperator

from gdag.asp.rules import RuleFile
from gdag.deadline import Deadline
from gdag.errors import Place, RuleError, suggestion
from gdag.reasoner.user_rules.rules import Mention, Rules, place_of
from gdag.reasoner.user_rules.syntax import Atom, RuleStatement, parse
from gdag.reasoner.user_rules.vocabulary import vocabulary

CONCLUSIONS = ("applies/0", "evidence/2")

_OUTPUT = (ASTType.ShowSignature, ASTType.ShowTerm, ASTType.ProjectAtom, ASTType.ProjectSignature)
_DIVISIONS = (BinaryOperator.Division, BinaryOperator.Modulo)

# The predicate that brings a query or a set into being, and the letter that stands for one.
_DECLARERS = {"separation": ("source/2", "Q"), "sets": ("node_set/1", "S")}


def checked(file: RuleFile, code: str, use: str, deadline: Deadline) -> Rules:
    """Return `plain_code` as rules for one `use`: "criterion", "question" or "search"."""
    return _Checks(file, code, use).rules()


class _Checks:
    def __init__(self, file: RuleFile, code: str, use: str) -> None:
        self.file, self.code, self.use = file, code, use
        self.statements = parse(file, code)
        self.heads = [atom for statement in self.statements for atom in statement.derives]
        self.bodies = [atom for statement in self.statements for atom in statement.reads]
        self.derives = self.first_places(self.heads)
        self.reads = self.first_places(self.bodies)
        for node in self.parts(ASTType.ShowSignature):
            if node.name:
                self.reads.setdefault(_signature(node), self.place(node))

    def rules(self) -> Rules:
        if not self.statements:
            hint = "; `gdag rules new FILE` writes a template" if self.use == "criterion" else ""
            raise RuleError(f"there are no rules here{hint}", Place(self.file.path))
        self.check_constructs()
        self.check_heads()
        self.check_bodies()
        self.check_labels()
        if self.use == "criterion" and "applies/0" not in self.derives:
            message = "no rule derives `applies`, which says when a criterion proves its verdict"
            raise RuleError(message, Place(self.file.path))
        growing = self.growing()
        operations = self.parts(ASTType.BinaryOperation)
        division = next((node for node in operations if node.operator_type in _DIVISIONS), None)
        return Rules(
            self.file,
            self.without_output(),
            self.derives,
            self.reads,
            tuple(self.mentions()),
            shows=bool(self.parts(ASTType.ShowSignature) or self.parts(ASTType.ShowTerm)),
            optimizes=bool(self.parts(ASTType.Minimize)),
            costliest=self.place((growing or max(self.statements, key=_breadth)).node),
            grows=growing is not None,
            division=None if division is None else self.place(division),
        )

    def parts(self, kind: ASTType) -> list[AST]:
        return [node for statement in self.statements for node in statement.parts.get(kind, ())]

    def place(self, node: AST) -> Place:
        begin = node.location.begin
        return place_of(self.file, self.code, begin.line, begin.column)

    def first_places(self, atoms: Sequence[Atom]) -> dict[str, Place]:
        first: dict[str, AST] = {}
        for atom in atoms:
            first.setdefault(atom.signature, atom.node)
        return {signature: self.place(node) for signature, node in first.items()}

    def check_constructs(self) -> None:
        if theory := self.parts(ASTType.TheoryAtom):
            raise RuleError("gdag has no theory solver for & atoms", self.place(theory[0]))
        for node in self.parts(ASTType.Function):
            if node.external:
                raise RuleError("rule files cannot call functions with @", self.place(node))

    def check_heads(self) -> None:
        known = vocabulary()
        wanted = [s for s, predicate in known.items() if predicate.role == "accepts"]
        wanted += CONCLUSIONS if self.use == "criterion" else ()
        for signature, place in self.derives.items():
            predicate = known.get(signature.removeprefix("-"))
            if predicate and signature not in wanted:
                raise RuleError(
                    f"{predicate} belongs to the vocabulary ({predicate.meaning}), so rules can "
                    "read it but not derive it; give your own predicate another name",
                    place,
                )
            # A misspelt head raises no warning: the library just never hears of it.
            unread = signature not in wanted and signature not in self.reads
            meant = get_close_matches(signature, wanted, n=1, cutoff=0.8) if unread else []
            if meant and self.use != "question":
                raise RuleError(f"nothing reads {signature}; did you mean {meant[0]}?", place)

    def check_bodies(self) -> None:
        known = {*vocabulary(), *self.derives, *map(_signature, self.parts(ASTType.Defined))}
        for signature, place in self.reads.items():
            if signature not in known:
                hint = suggestion(signature, sorted(known))
                hint = hint or "; `gdag rules vocabulary` lists the known ones"
                raise RuleError(f"unknown predicate {signature}{hint}", place)
            predicate = vocabulary().get(signature)
            unmarked = self.use != "question" and signature not in self.derives
            if predicate and predicate.library == "roles" and unmarked:
                message = f"only `gdag ask` knows {signature}, so it would never hold here"
                raise RuleError(message, place)

    def check_labels(self) -> None:
        """Refuse a query or a set that nothing declares: `not connected(typo, Y)` would hold."""
        # A set that the rules read for themselves needs no declaring.
        own_sets = {"in_set/2", "root/2"}
        exempt = own_sets if own_sets & self.reads.keys() else set()
        for library, (declarer, letter) in _DECLARERS.items():
            declared = {_label(a.arguments[0]) for a in self.heads if a.signature == declarer}
            if None in declared:
                continue
            for atom in (*self.heads, *self.bodies):
                predicate = vocabulary().get(atom.signature)
                if not predicate or predicate.library != library or atom.signature in exempt:
                    continue
                term = atom.arguments[predicate.letters.index(letter)]
                if not declared or _label(term) not in (None, *declared):
                    hint = suggestion(_label(term) or "", filter(None, declared))
                    message = f"no rule derives {declarer} for {term}, so {predicate} cannot work"
                    raise RuleError(message + hint, self.place(term))

    def mentions(self) -> Iterator[Mention]:
        """Yield each string outside a #show's term, and each constant where a node belongs."""
        labels = [node.term.location for node in self.parts(ASTType.ShowTerm)]
        for node in self.parts(ASTType.SymbolicTerm):
            if node.symbol.type == SymbolType.String and not any(
                label.begin <= node.location.begin < label.end for label in labels
            ):
                yield Mention(node.symbol.string, str(node), self.place(node))
        constants = {node.name for node in self.parts(ASTType.Definition)}
        for atom in (*self.heads, *self.bodies):
            predicate = vocabulary().get(atom.signature)
            if predicate is None:
                continue
            for letter, node in zip(predicate.letters, atom.arguments, strict=True):
                fixed = letter in (*predicate.nodes, "F") and node.ast_type == ASTType.SymbolicTerm
                if fixed and node.symbol.type != SymbolType.String and str(node) not in constants:
                    yield Mention(None, str(node), self.place(node))

    def growing(self) -> RuleStatement | None:
        """Return a rule that may feed itself ever new terms."""
        feeds: dict[str, set[str]] = {}
        for statement in self.statements:
            for atom in statement.reads:
                feeds.setdefault(atom.signature, set()).update(
                    head.signature for head in statement.derives
                )
        for signature, predicate in vocabulary().items():
            if predicate.role == "accepts":
                outputs = (s for s, p in vocabulary().items() if p.library == predicate.library)
                feeds.setdefault(signature, set()).update(set(outputs) - {signature})
        for statement in filter(_builds_terms, self.statements):
            reached = list(dict.fromkeys(atom.signature for atom in statement.derives))
            for signature in reached:
                reached += feeds.get(signature, set()).difference(reached)
            if any(atom.signature in reached for atom in statement.reads):
                return statement
        return None

    def without_output(self) -> str:
        """Blank the statements that would change what gdag reads from a model."""
        dropped = _OUTPUT[2:] if self.use == "question" else _OUTPUT
        lines = self.code.encode().split(b"\n")
        for node in (node for kind in dropped for node in self.parts(kind)):
            begin, end = node.location
            for number in range(begin.line, end.line + 1):
                line = lines[number - 1]
                start = begin.column - 1 if number == begin.line else 0
                stop = end.column - 1 if number == end.line else len(line)
                lines[number - 1] = line[:start].ljust(stop) + line[stop:]
        return b"\n".join(lines).decode()


def _signature(node: AST) -> str:
    return f"{'' if node.positive else '-'}{node.name}/{node.arity}"


def _label(term: AST) -> str | None:
    """Return what all the values of a term have in common, or None if it could be anything."""
    if term.ast_type == ASTType.Function:
        return f"{term.name}({','.join('_' * len(term.arguments))})"
    if term.ast_type == ASTType.SymbolicTerm and term.symbol.type == SymbolType.Function:
        return str(term)
    return None


def _builds_terms(statement: RuleStatement) -> bool:
    simple = (ASTType.Variable, ASTType.SymbolicTerm)
    terms = [term for atom in statement.derives for term in atom.arguments]
    terms += [term for atom in statement.reads for term in atom.arguments if _computes(term)]
    for comparison in statement.parts.get(ASTType.Comparison, ()):
        terms += [comparison.term, *(guard.term for guard in comparison.guards)]
    counts = ASTType.BodyAggregate in statement.parts
    return counts or any(term.ast_type not in simple for term in terms)


def _computes(term: AST) -> bool:
    return term.ast_type in (ASTType.BinaryOperation, ASTType.Interval)


def _breadth(statement: RuleStatement) -> tuple[int, int]:
    variables = {node.name for node in statement.parts.get(ASTType.Variable, ())}
    return len(statement.parts.get(ASTType.Interval, ())), len(variables)
