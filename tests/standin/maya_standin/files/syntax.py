"""The MEL subset of a Maya ASCII file: statements, words and strings."""

import re

from ..application import not_modelled

STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
BOUNDARY = re.compile(rf"{STRING}|//[^\n]*|;", re.DOTALL)
WORD = re.compile(rf'{STRING}|[^\s"()]+', re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
TRUE, FALSE = ("yes", "on", "true"), ("no", "off", "false")


class Quoted(str):
    """A word that was written as a string, and so is never a flag."""


def decode(data):
    if data[:4] in (b"FOR4", b"FOR8"):
        raise not_modelled("binary scenes")
    codeset = re.search(rb"//Codeset: (\d+)", data[:2000])
    encoding = f"cp{codeset[1].decode()}" if codeset else "utf-8"
    return data.decode(encoding, errors="replace").lstrip("\ufeff").replace("\r\n", "\n")


def statements(text):
    start = 0
    for match in BOUNDARY.finditer(text):
        if match[0][0] != '"':
            if match[0] == ";":
                yield text[start : match.start()].strip()
            start = match.end()
    if text[start:].strip():
        raise RuntimeError("Error reading file: it ends inside a statement.")


def words(statement):
    found, joining = [], False
    for word in WORD.findall(statement):
        if word[0] == '"':
            text = re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), word[1:-1], flags=re.DOTALL)
            found.append(Quoted(found.pop() + text if joining else text))
        elif word != "+":
            found.append(word)
        joining = word == "+"
    return found


def split_flags(arguments, switches=()):
    """Flags and the other words. A flag takes one value unless it is among `switches`."""
    flags, rest, stream = {}, [], iter(arguments)
    for word in stream:
        if word[:1] == "-" and word[1:2].isalpha() and not isinstance(word, Quoted) and word not in ("-nan", "-inf"):
            flags[word[1:]] = True if word[1:] in switches else str(next(stream))
        else:
            rest.append(word)
    return flags, rest


def number(word):
    return 1.0 if word in TRUE else 0.0 if word in FALSE else float(word)


def quote(text):
    for character, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r")):
        text = text.replace(character, escaped)
    return f'"{text}"'


def wrapped(items, per_line=16):
    return "\n\t\t ".join(" ".join(items[i : i + per_line]) for i in range(0, len(items), per_line))
