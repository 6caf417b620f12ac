"""A name that starts with an underscore belongs to one rule file."""

import pytest
from clingo import ast

from gdag.asp.rules import ROOT, rule_file

# The files of `find` are the parts of one program, whose names are all hidden from users' rules.
FILES = [
    path.relative_to(ROOT).with_suffix("").as_posix()
    for path in sorted(ROOT.glob("*/*.lp"))
    if path.parent.name != "find"
]


class PrivateNames(ast.Transformer):
    def __init__(self):
        self.found = set()

    def visit_SymbolicAtom(self, atom):
        terms = atom.symbol.arguments if atom.symbol.ast_type == ast.ASTType.Pool else [atom.symbol]
        self.found |= {(t.name, len(t.arguments)) for t in terms if t.name.startswith("_")}
        return atom


def private_names(name):
    """Return the private predicates that a file derives or declares, and all that it mentions."""
    own, mentioned = PrivateNames(), PrivateNames()

    def read(statement):
        mentioned(statement)
        if statement.ast_type == ast.ASTType.Defined:
            own.found.add((statement.name, statement.arity))
        elif statement.ast_type == ast.ASTType.External:
            own(statement.atom)
        elif statement.ast_type == ast.ASTType.Rule:
            head = statement.head
            for element in getattr(head, "elements", [head]):
                own(getattr(element, "literal", element))

    ast.parse_string(rule_file(name).text, read)
    return own.found, mentioned.found


@pytest.mark.parametrize("name", FILES)
def test_no_rule_file_reads_the_private_predicates_of_another(name):
    own, mentioned = private_names(name)
    assert mentioned <= own
    read = list(rule_file(name).header.get("reads", ()))
    for other in read:
        assert not mentioned & private_names(other)[1], other
        read += set(rule_file(other).header.get("reads", ())) - set(read)
