"""Everything public is documented in full, as the site's reference shows it."""

import inspect
import re

import pytest

import omicsub
from omicsub import figures


def public():
    """Functions, figures, estimators, and once each the methods that omicsub gives them."""
    found = [getattr(module, name) for module in (omicsub, figures) for name in module.__all__]
    classes = [item for item in found if inspect.isclass(item) and not issubclass(item, Exception)]
    methods = [
        method
        for own in classes
        for name, method in inspect.getmembers(own, inspect.isfunction)
        if method.__module__.startswith("omicsub") and name[0] != "_" and ":meta private:" not in (method.__doc__ or "")
    ]
    return list(dict.fromkeys([*filter(inspect.isfunction, found), *classes, *methods]))


def described_parameters(docstring):
    section = re.search(r"^Parameters\n-+\n(.*?)(?=^\w[\w ]*\n---|\Z)", docstring, re.DOTALL | re.MULTILINE)
    entries = re.findall(r"^([\w*][\w*, ]*?)(?: : .*)?\n +\S", section[1] if section else "", re.MULTILINE)
    return {name.strip("* ") for entry in entries for name in entry.split(",")}


@pytest.mark.parametrize("target", public(), ids=lambda target: target.__qualname__)
def test_each_parameter_is_described_and_typed_and_there_is_an_example(target):
    docstring, signature = inspect.cleandoc(target.__doc__ or ""), inspect.signature(target)
    assert described_parameters(docstring) == set(signature.parameters) - {"self"}
    assert re.search(r"^Examples\n-+\n.*>>> ", docstring, re.DOTALL | re.MULTILINE)
    assert not re.search(r"\bAs\s+for\b|^ *\{\w+\}$", docstring, re.MULTILINE)
    assert not re.search(r"\bAny\b", str(signature))
