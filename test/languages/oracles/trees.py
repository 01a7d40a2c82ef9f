"""Reads a JSON list of Python texts, and prints the tree of each, or null if it has none."""
import ast
import json
import sys


class Meaning(ast.NodeTransformer):
    """Takes out the differences that Python's own tree shows and that change nothing."""

    def visit_Expr(self, node):
        is_docstring = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_docstring else self.generic_visit(node)

    def visit_Constant(self, node):
        return ast.Constant(node.value)

    def visit_BoolOp(self, node):
        first = self.generic_visit(node).values[0]
        if isinstance(first, ast.BoolOp) and type(first.op) is type(node.op):
            node.values[:1] = first.values
        return node

    def visit_Delete(self, node):
        if len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple):
            node.targets = node.targets[0].elts
        return self.generic_visit(node)

    def visit_Import(self, node):
        node.names.sort(key=ast.dump)
        return node

    visit_ImportFrom = visit_Import


def tree_of(text):
    try:
        return ast.dump(Meaning().visit(ast.parse(text)))
    except (SyntaxError, ValueError):
        return None


json.dump([tree_of(text) for text in json.load(sys.stdin)], sys.stdout)
