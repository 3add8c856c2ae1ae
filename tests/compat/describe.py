#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Usage: describe.py TREE BUILD

Prints what a compiled program relies on, one fact a line. A compatible change only adds lines.

libabigail reads the types from a probe that includes TREE's headers. Its abidiff is not used,
since that sees no macros, and cannot be told which structures may grow.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

LIBRARIES = ["libpmu.so", "libpmu-record.so"]

# Whatever the hooks compile into a program.
HOOKS_HEADER = "runtime/hooks/abi.h"
HOOKS_ENTRY = r"pfmon_exact_count_\d+"
HOOKS_TYPES = "exact_(gate|sum|access)"
HOOKS_MACROS = "EXACT_(SECTION|PAGE_SHIFT|NODE_SHIFT)"

PUBLIC_TYPE = re.compile(rf"(pmu|perfmon)_\w+|{HOOKS_TYPES}")
PUBLIC_MACRO = re.compile(rf"(PMU|PERFMON)_\w*[^_]|{HOOKS_MACROS}")
MACRO_CALLS = ["PERFMON_IOC_READ_SELF(1)", "PERFMON_IOC_READ_SELF(2)"]

# These state their size, or only their maker allocates them, one at a time.
MAY_GROW = re.compile(
    "pmu_(options|sampling|event|core_type|row|seat|metric|entry|sample|loss|mapping)"
    "|perfmon_(info|pmu|vector|pmc|pmd|load|period|sampling|ring)"
)


def output(*command, source=None):
    return subprocess.run(
        command, input=source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def symbols(path, *options):
    """Each with its version, which may stop being the default one."""
    lines = output("nm", "--defined-only", "--extern-only", *options, path).splitlines()
    return [name.replace("@@", "@") for _, kind, name in map(str.split, lines) if kind != "A"]


class Types:
    def __init__(self, corpus):
        self.by_id = {node.get("id"): node for node in corpus.iterfind(".//*[@id]")}

    def of(self, node):
        return self.by_id[node.get("type-id")]

    def spell(self, node):
        """Without typedefs and qualifiers, which a compiled program cannot tell."""
        if node.tag in ("typedef-decl", "qualified-type-def"):
            return self.spell(self.of(node))
        if node.tag == "pointer-type-def":
            return self.spell(self.of(node)) + "*"
        if node.tag == "array-type-def":
            lengths = (f"[{part.get('length')}]" for part in node.iter("subrange"))
            return self.spell(self.of(node)) + re.sub("[a-z]", "", "".join(lengths))
        if node.tag == "function-type":
            *parameters, result = (self.spell(self.of(part)) for part in node)
            return f"{result} ({', '.join(parameters)})"
        return node.get("name")

    def fields(self, node, prefix, start=0):
        for member in node.iterfind("data-member"):
            field = member.find("var-decl")
            name, kind = field.get("name"), self.of(field)
            offset = start + int(member.get("layout-offset-in-bits", 0)) // 8
            if kind.get("is-anonymous"):
                yield from self.fields(kind, f"{prefix}.{name}" if name else prefix, offset)
            elif not name.startswith("reserved"):
                yield f"field {prefix}.{name} at {offset}: {self.spell(kind)}"


def type_facts(corpus):
    types = Types(corpus)
    for node in corpus.iter("class-decl"):
        name = node.get("name")
        if PUBLIC_TYPE.fullmatch(name) and not node.get("is-declaration-only"):
            yield from types.fields(node, name)
            if not MAY_GROW.fullmatch(name):
                yield f"size {name}: {int(node.get('size-in-bits')) // 8}"
    for node in corpus.iter("enum-decl"):
        if PUBLIC_TYPE.fullmatch(node.get("name")):
            for constant in node.iter("enumerator"):
                yield f"value {constant.get('name')}: {constant.get('value')}"
    for node in corpus.iterfind("abi-instr/var-decl"):
        name = node.get("name").removeprefix("probe_")
        yield f"type {name}: {types.spell(types.of(types.of(node)))}"


class Probe:
    def __init__(self, tree, directory):
        headers = [f"pmu/{path.name}" for path in sorted(tree.glob("include/pmu/*.h"))]
        self.includes = "".join(f"#include <{name}>\n" for name in [*headers, HOOKS_HEADER])
        self.compiler = ["gcc", f"-I{tree}/include", f"-I{tree}/pfmon", "-xc", "-"]
        self.program = f"{directory}/probe"

    def compile(self, source, *options):
        return output(*self.compiler, *options, source=self.includes + source)

    def types(self, names):
        source = "".join(f"typeof({name}) *probe_{name};\n" for name in names)
        self.compile(
            source, "-g", "-fno-eliminate-unused-debug-types", "-shared", "-o", self.program
        )
        return type_facts(ElementTree.fromstring(output("abidw", "--load-all-types", self.program)))

    def macros(self):
        defined = re.findall(r"^#define (\w+) (.+)", self.compile("", "-E", "-dM"), re.MULTILINE)
        public = [(name, text) for name, text in defined if PUBLIC_MACRO.fullmatch(name)]
        numbers = [name for name, text in public if text[0] != '"'] + MACRO_CALLS
        body = "".join(f'printf("value {name}: %lld\\n", (long long){name});' for name in numbers)
        self.compile(f"#include <stdio.h>\nint main(void) {{ {body} }}", "-o", self.program)
        yield from output(self.program).splitlines()
        yield from (f"value {name}: {text}" for name, text in public if text[0] == '"')


def facts(probe, build):
    names = set()
    for library in LIBRARIES:
        soname = re.search(r"SONAME +(\S+)", output("objdump", "-p", build / library))[1]
        for symbol in symbols(build / library, "--dynamic"):
            names.add(symbol.partition("@")[0])
            yield f"symbol {soname}: {symbol}"
    for symbol in symbols(build / "lib/pfmon/trace.so", "--dynamic"):
        if re.fullmatch(HOOKS_ENTRY, symbol):
            names.add(symbol)
            yield f"symbol trace.so: {symbol}"
    yield from (f"symbol exact.o: {name}" for name in symbols(build / "lib/pfmon/exact.o"))
    yield from probe.types(names)
    yield from probe.macros()


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    tree, build = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as directory:
        print(*sorted(set(facts(Probe(tree, directory), build))), sep="\n")


if __name__ == "__main__":
    main()
