"""Finds calls in Python source that the published descriptions of Maya do not allow."""

import ast
import functools

import published

#: Their pages say that they edit unless queried, and Autodesk's examples give `edit` with their `create` flags.
EDIT_BY_DEFAULT = {"keyframe"}


class Unreadable(Exception):
    """Flags that cannot be known without running the code."""


def problems_in(source):
    """Each as `LINE: what is wrong`."""
    checker = _Checker(ast.parse(source))
    return [f"{line}: {text}" for line, text in sorted(set(checker.problems()))]


class _Checker:
    def __init__(self, tree):
        self.nodes = list(ast.walk(tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.imported = {}
        for node in self.nodes:
            for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
                if isinstance(node, ast.ImportFrom):
                    self.imported[alias.asname or alias.name] = f"{'.' * node.level}{node.module}.{alias.name}"
                elif alias.asname or alias.name.partition(".")[0] == "maya":
                    self.imported[alias.asname or "maya"] = alias.name if alias.asname else "maya"

    def problems(self):
        for node in self.nodes:
            if isinstance(node, (ast.Name, ast.Attribute)):
                yield from ((node.lineno, text) for text in self._check(node))

    def _dotted(self, node):
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        return self.imported.get(node.id, "") if isinstance(node, ast.Name) else ""

    def _call_of(self, node):
        """The call of `node`, directly or through `functools.partial`."""
        parent = self.parents[node]
        if isinstance(parent, ast.Call):
            is_partial = ast.unparse(parent.func).endswith("partial") and parent.args[:1] == [node]
            return parent if parent.func is node or is_partial else None
        return None

    def _check(self, node):
        owner, _, name = self._dotted(node).rpartition(".")
        if (owner, name) == ("maya", "cmds") and not isinstance(self.parents[node], ast.Attribute):
            yield "`cmds` is passed on, so its calls cannot be checked"
        elif owner == "maya.cmds":
            yield from self._check_command(name, node)
        elif "OpenMaya" in owner.rpartition(".")[2]:
            if name not in (published.stub_names(owner.removeprefix("maya.")) or ()):
                yield f"{owner} has no {name}"
        elif isinstance(node, ast.Attribute) and (api_class := self._class_of(node.value)):
            yield from self._check_member(*api_class, node)

    def _check_command(self, command, node):
        call = self._call_of(node)
        try:
            given = [flag for it in call.keywords for flag in self._flags(it)] if call else []
        except Unreadable as cause:
            yield f"the flags of {command} cannot be read from `{cause}`: write them out, or use a literal dict"
            return
        if not call:
            yield f"{command} is passed on, so its flags cannot be checked"
        for year in (published.OLDEST_YEAR, published.NEWEST_TABLE):
            flags = published.flags_of(command, year)
            if flags is None:
                yield f"Maya {year} has no command {command}"
                return
            if unknown := [flag for flag in given if flag not in flags]:
                yield from (f"{command} has no flag {flag} in Maya {year}" for flag in unknown)
                return
        flags = published.flags_of(command)
        for mode in {flags[it].long for it in given} & {"query", "edit"}:
            for flag in map(flags.get, given):
                is_implied = mode == "edit" and command in EDIT_BY_DEFAULT and "create" in flag.modes
                if flag.modes and mode not in flag.modes and not is_implied:
                    yield f"the flag {flag.long} of {command} has no {mode} mode"

    def _flags(self, keyword):
        return [keyword.arg] if keyword.arg else self._keys(keyword.value)

    def _keys(self, node):
        """Every key that a dict may have."""
        if isinstance(node, ast.IfExp):
            return self._keys(node.body) + self._keys(node.orelse)
        if isinstance(node, ast.Dict):
            return [
                it for key, value in zip(node.keys, node.values) for it in (_texts(key) if key else self._keys(value))
            ]
        if isinstance(node, ast.DictComp) and len(node.generators) == 1:
            target, items = node.generators[0].target, node.generators[0].iter
            keeps_keys = isinstance(target, ast.Tuple) and ast.unparse(target.elts[0]) == ast.unparse(node.key)
            if keeps_keys and isinstance(items, ast.Call) and getattr(items.func, "attr", "") == "items":
                return self._keys(items.func.value)
        if isinstance(node, ast.Name):
            return self._keys_of_variable(node)
        raise Unreadable(ast.unparse(node))

    def _keys_of_variable(self, variable):
        keys, mentions = [], self._mentions(variable)
        if not mentions:
            raise Unreadable(variable.id)
        for mention in mentions:
            use = self.parents[mention]
            if getattr(use, "kwarg", None) is mention:
                keys += self._keywords_given_to(self.parents[use], variable)
            elif isinstance(use, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and use.value is not mention:
                keys += self._keys(use.value) if use.value else []
            elif isinstance(use, ast.Subscript):
                keys += _texts(use.slice) if isinstance(use.ctx, ast.Store) else []
            elif isinstance(use, ast.Attribute) and use.attr == "update":
                call = self.parents[use]
                keys += [it for each in call.args for it in self._keys(each)]
                keys += [it for each in call.keywords for it in self._flags(each)]
            elif not (getattr(use, "attr", "") in ("items", "get") or getattr(use, "arg", "") is None):
                raise Unreadable(variable.id)
        return keys

    def _keywords_given_to(self, function, variable):
        """Only of a function inside another, where all of its calls are in sight."""
        outer = self.parents[function]
        if not (isinstance(function, ast.FunctionDef) and isinstance(outer, ast.FunctionDef)):
            raise Unreadable(variable.id)
        calls = [self._call_of(it) for it in _names_in(outer).get(function.name, [])]
        if not all(calls):
            raise Unreadable(variable.id)
        named = {it.arg for it in function.args.args + function.args.kwonlyargs}
        return [flag for call in calls for it in call.keywords for flag in self._flags(it) if flag not in named]

    def _mentions(self, variable):
        """Of that name, in the innermost scope that binds it."""
        scope = variable
        while scope := self.parents.get(scope):
            if isinstance(scope, (ast.FunctionDef, ast.Lambda, ast.Module)):
                found = _names_in(scope).get(variable.id, [])
                if any(map(_binds, found)):
                    return found
        return []

    def _named_class(self, node):
        module, _, name = self._dotted(node).removeprefix("maya.").rpartition(".")
        return (module, name) if "OpenMaya" in module and published.members_of(module, name) else None

    def _class_of(self, node):
        """The API class that `node` names, constructs, or is always annotated or assigned as."""
        if isinstance(node, ast.Call):
            return self._named_class(node.func)
        if not isinstance(node, ast.Name) or node.id in self.imported:
            return self._named_class(node)
        classes = set()
        for binding in filter(_binds, self._mentions(node)):
            statement = binding if isinstance(binding, ast.arg) else self.parents[binding]
            value = statement.value if isinstance(statement, ast.Assign) else None
            classes.add(self._named_class(getattr(statement, "annotation", None) or getattr(value, "func", None)))
        return classes.pop() if len(classes) == 1 else None

    def _check_member(self, module, name, node):
        is_method, call = published.members_of(module, name).get(node.attr), self._call_of(node)
        parent = self.parents[node]
        if is_method is None:
            if not node.attr.startswith("_"):
                yield f"{name} has no {node.attr}"
        elif call and not is_method:
            yield f"{name}.{node.attr} is not a method"
        elif is_method and (isinstance(parent, _USES_A_VALUE) or getattr(parent, "test", None) is node):
            yield f"{name}.{node.attr} is a method, and is not called"
        elif call and call.func is node and not any(isinstance(it, ast.Starred) for it in call.args):
            forms = published.signatures_of(module, name, node.attr) if module.startswith("api.") else []
            if forms and not any(form.takes(len(call.args), [it.arg for it in call.keywords]) for form in forms):
                yield f"{name}.{node.attr} takes {' or '.join(str(form.names) for form in forms)}"


_USES_A_VALUE = (ast.BoolOp, ast.UnaryOp, ast.BinOp, ast.Compare, ast.FormattedValue, ast.Attribute, ast.Subscript)


@functools.cache
def _names_in(scope):
    found = {}
    for node in ast.walk(scope):
        if isinstance(node, (ast.Name, ast.arg)):
            found.setdefault(node.id if isinstance(node, ast.Name) else node.arg, []).append(node)
    return found


def _binds(node):
    return isinstance(node, ast.arg) or isinstance(node.ctx, ast.Store)


def _texts(node):
    if isinstance(node, ast.IfExp):
        return _texts(node.body) + _texts(node.orelse)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    raise Unreadable(ast.unparse(node))
