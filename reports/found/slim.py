"""Shortens a reproducer that shapefuzz wrote, by making it use the code in common/.

The inputs, the library's calls and the expected answer stay as they were written.
"""

import re
import textwrap
from collections.abc import Callable

COMMON = "../../../common"

# Each is a pattern for code that common/ has, and the call that replaces it. Code that matches no
# pattern stays in the reproducer.
Rewrites = list[tuple[str, str | Callable[[re.Match[str]], str]]]


def join_options(statements: re.Match[str]) -> str:
    options = re.findall(r"push_back\((.*)\);", statements[0])
    return f"{statements[1]}model.options = {{{', '.join(options)}}};\n"


PYTHON_CALL = r"( *)try:\n +outputs = run\((.*)\)\n *except .* as error:\n +"
PYTHON_REWRITES: Rewrites = [
    (PYTHON_CALL + r'fault\("rejected-valid:".*', r"\1outputs = must_accept(REFUSALS, run, \2)"),
    (PYTHON_CALL + r"print.*\n *else:\n.*", r"\1must_refuse(REFUSALS, run, \2)"),
    (PYTHON_CALL + r"print.*", r"\1may_refuse(REFUSALS, run, \2)"),
    (r"ctypes\.CDLL\(None\)\.mallopt.*", "poison_malloc()"),
    (r"expected = (.*)\n *check\((outputs\[\d+\]), expected,", r"check(\2, \1,"),
    (r'print\("no fault"\)\n', ""),
    # MXNet.
    (
        r"shapes = (.*)\.infer_shape\((.*)\)\[1\]\n +if shapes is None:\n.*\n +return shapes",
        r"return inferred_shapes(\1, \2)",
    ),
    # ONNX Runtime.
    (r'helper\.make_tensor_value_info\("(\w+)", TensorProto\.(\w+), None\)', r'\1="\2"'),
    (r'helper\.make_tensor_value_info\("(\w+)", TensorProto\.(\w+), (.*?)\)', r'\1=("\2", \3)'),
    (r",\n +((?:in|out)\d\w*=)", r", \1"),
    (
        (
            r"inputs = \[\s*(.*?)(?:,\n +)?\]\n +outputs = \[\s*(.*?)(?:,\n +)?\]\n((?:.+\n)*?) *"
            r'graph = helper\.make_graph\(nodes, "graph", inputs, outputs(.*)\)\n'
            r'.*make_opsetid\("", (\d+)\).*\n.*\n.*Level\.(\w+)\n.*num_threads = (\d+)\n'
            r".*arena = False\n.*InferenceSession.*\n +return (.*)session"
        ),
        (
            r"\n\3    return \8load(nodes, declare(\1), declare(\2)\4"
            r', opset=\5, optimization="\6", threads=\7)'
        ),
    ),
    (r"\n +\n", "\n"),
    (r', opset=23\b|, optimization="ORT_DISABLE_ALL"|, threads=1\b', ""),
]

CPP_REWRITES: Rewrites = [
    (r'return puts\("FAULT (.*)"\), 3;', r'fault("\1");'),
    (r"return (answer_shape\(.*\)), 0;", r"return \1;"),
    # Arm NN.
    (r" *using namespace lite;\n", ""),
    (
        r"Model model;\n +model\.op = (.*);\n +model\.options_table = (.*);",
        r"Model model = {\1, \2};",
    ),
    (r"Model model;\n +model\.op = (.*);", r"Model model = {\1};"),
    (r"(?:( +)model\.options\.push_back.*\n)+", join_options),
    (r"\n +settings\.(\w+) = true;", r".\1 = true, "),
    (r"Settings settings;(.*?)(?:, )?\n", r"const Settings settings = {\1};\n"),
    (
        (
            r"const Settings settings = (.*);\n.*IRuntime::Create.*\n *Network network.*\n"
            r" *Dims shape0 = .*\n(?:.*Too big to run\.\n)? *auto\* out0 = allocate<(\w+)>.*\n"
            r" *network\.run\(\{out0\}\);"
        ),
        r"auto [out0, shape0] = run<\2>(model, \1);",
    ),
    (
        r"\{(FED|CONSTANT), (\w+), \{.*\},\n +permute\(\2, (.*), allocate<\w+>\(\d+\)\)\}",
        r"permuted(\1, \2, \3)",
    ),
    (
        r"out0 = .*permute\((\w+), shape0, \{0, 3, 1, 2\}, out0, .*\n +shape0 = \{shape0\[0\], .*",
        r"move_channels_first(\1, out0, shape0);",
    ),
    # ggml.
    (r"(t\d+) = (ggml_new_tensor_4d.*);\n +\1->data = (\w+);", r"\1 = holding(\3, \2);"),
    (r" *ggml_set_abort_callback.*\n *ggml_context\* ctx.*\n", ""),
    (
        (
            r"\n( *)for \(ggml_tensor\* t = .*\n(?:.*\n){4} *ggml_build_forward_expand\(graph, (\w+)\);\n"
            r".*n_threads=\*/(\d+), nullptr\);\n *plan\.work_data.*\n *ggml_graph_compute.*"
        ),
        r"\1compute(\2, /*threads=*/\3);",
    ),
    # oneDNN.
    (
        r"set_max_cpu_isa\((.*)\);\n.*omp_set_num_threads\((\d+)\);\n.*engine cpu.*\n.*stream queue.*",
        r"auto [cpu, queue] = start(\1, /*threads=*/\2);",
    ),
    (r"primitive_attr attr;\n.*scratchpad_mode::user.*", "auto attr = with_user_scratchpad();"),
    (r" *auto memory_for = .*\n.*\n.*\n *\};\n", ""),
    (r"memory_for\(", "memory_for(pd, "),
]

CHECKS = (
    "bf16 check check_shape fault guarded may_refuse must_accept must_refuse poison_malloc strided"
)
LIBRARY_NAMES = "REFUSALS TensorProto declare helper inferred_shapes load mx numpy_helper ort torch"
# The lines at the top of a Python reproducer that common/ makes needless.
COMMON_HEADING = re.compile(
    r"$|#|from |import |faulthandler|mx\.set_np_shape\(True\)|torch\.set_num_threads\(1\)"
    r'|os\.environ\["(MXNET_ENGINE_TYPE"\] = "NaiveEngine|OMP_NUM_THREADS"\] = "1)"'
)


class UnknownForm(Exception):
    """The reproducer is not laid out as this file expects."""


def find(pattern: str, text: str) -> re.Match[str]:
    match = re.search(pattern, text, re.DOTALL)
    if match is None:
        raise UnknownForm(f"nothing matches {pattern}")
    return match


def rewritten(code: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        code = re.sub(pattern, replacement, code)
    return code


def import_line(module: str, names: str, code: str) -> str:
    used = [name for name in names.split() if re.search(rf"(?<![\w.]){name}\b", code)]
    return f"from {module} import {', '.join(used)}\n"


def slim_python(text: str, library: str) -> str:
    parts = find(r"\A(.*?\n)\n(.*?\n)\n\n(def run\(.*?\n)\n\ndef .*\n\n\n(.*)", text)
    preface, heading, run, main = parts.groups()
    if "begins at unreadable memory" in text:
        main = re.sub(r"(, \d+, \d+)\)  # ", r"\1, before=True)  # ", main)
    code = rewritten(f"{run}\n\n{main}", PYTHON_REWRITES)
    find(r"\(REFUSALS, run", code)

    # A comment is kept with the line below it.
    lines = re.findall(r"^((?:#.*\n)*)(.*)\n", heading, re.MULTILINE)
    kept = [f"{comment}{line}\n" for comment, line in lines if not COMMON_HEADING.match(line)]
    # The environment must be set before the library is imported.
    environment = "".join(line for line in kept if line.startswith("os.environ"))
    settings = "".join(line for line in kept if not line.startswith("os.environ"))
    modules = [name for name in ("os", "signal") if re.search(rf"\b{name}\.", environment + code)]
    imports = "".join(f"import {name}\n" for name in [*modules, "sys"])
    return (
        f"{preface}\n{imports}\n{environment}"
        f'sys.path.append(f"{{sys.path[0]}}/{COMMON}")\nimport numpy as np\n'
        + import_line("checks", CHECKS, code)
        + import_line(f"for_{library}", LIBRARY_NAMES, settings + code)
        + (f"\n{settings}" if settings else "")
        + f"\n\n{code}"
    )


def cpp_expectations(helpers: str) -> str:
    """Gives as statements what shapefuzz builds into a reproducer's helper functions."""
    lines = []
    if "FAULT accepted-invalid" in helpers:
        lines.append("refusal = Refusal::is_required;")
    elif "FAULT rejected-valid" not in helpers:
        find(r'printf\("refused: ', helpers)
        lines.append("refusal = Refusal::is_allowed;")
    # Each column has a list for each output.
    columns = [
        re.findall(r"\{.*?\}", find(rf"const {array}\[\] = \{{(.*?)\}};", helpers)[1], re.DOTALL)
        for check, array in [
            ("wrong-shape", "Shape expected"),
            ("wrong-value", "Numbers expected"),
            ("wrong-value", "Numbers tolerances"),
        ]
        if f"FAULT {check}" in helpers
    ]
    lines += [f"expect({', '.join(output)});" for output in zip(*columns, strict=True)]
    if "mprotect" in helpers:
        lines.append(f"guard = Guard::{'before' if 'begins after' in helpers else 'after'};")
    return "".join(f"  {line}\n" for line in lines)


def slim_cpp(text: str, library: str) -> str:
    parts = find(r'\A(.*?\n)\n(.*)\nint main\(\) \{\n(.*)  puts\("no fault"\);\n\}\n', text)
    preface, helpers, main = parts.groups()
    main = re.sub(
        r"^( +)try \{\n(.*?)^\1\} catch .*?^\1\}\n",
        lambda block: textwrap.indent(textwrap.dedent(block[2]), block[1]),
        main,
        flags=re.DOTALL | re.MULTILINE,
    )
    return (
        f'{preface}\n#include "{COMMON}/for_{library}.hpp"\n\nvoid reproduce() {{\n'
        f"{cpp_expectations(helpers)}{rewritten(main, CPP_REWRITES)}}}\n"
    )


def slim(text: str, suffix: str, library: str) -> str:
    """Gives the short form of a repro.py or repro.cpp. One that is short already is unchanged."""
    if COMMON in text:
        return text
    return slim_python(text, library) if suffix == ".py" else slim_cpp(text, library)
