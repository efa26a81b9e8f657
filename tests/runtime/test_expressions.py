import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spotter.runtime.expressions import ExpressionError, compile_condition, compile_template
from tests.runtime.strategies import JSON

SCOPE = {
    "t": {"name": " Dana ", "kg": 61.5, "sets": [3, None, "5"], "coach": None, "tags": {"a b": 1}},
    "big": 2**63 + 1,
    "sly": "{{ t.kg }}",
}


def value(expression):
    return compile_template(f"{{{{ {expression} }}}}")(SCOPE)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-7 % 3", -1),
        ("'' + 1 / 0 + 0 / 0", "InfinityNaN"),
        ("'4' * '2' + '1'", "81"),
        ("[1, [2, null]] + {}", "1,2,[object Object]"),
        ("[1e21, 1e-7, 0.000001, 100].join(' ')", "1e+21 1e-7 0.000001 100"),
        ("[+' 0x1f ', +'', +null, +'1_0', +[7]]", [31, 0, 0, None, 7]),
        ("[1 == '1', 1 === '1', true === 1, true == 1]", [True, False, False, True]),
        ("[null == undefined, null === undefined, null == 0]", [True, False, False]),
        ("[[] == [], t.sets === t.sets, [] == '']", [False, True, True]),
        ("['10' < '9', '10' < 9, t.none < 1, null < 1]", [True, False, False, True]),
        ("[![], !{}, !'', !'0', !NaN]", [False, False, True, False, True]),
        ("[0 || 'x', 0 ?? 'x', t.coach ?? t.none ?? 2, 1 && 'y']", ["x", 0, 2, "y"]),
        ("t.kg > 90 ? 'a' : t.kg > 60 ?.5 : 1", 0.5),
        ("[t.sets[0], t.sets['2'], t.sets[-1], t.sets.length]", [3, "5", None, 3]),
        ("[t.tags['a b'], t?.tags?.['a b'], t.tags.length]", [1, 1, None]),
        ("t.name.trim().toUpperCase() + t.name.toLowerCase()[1]", "DANAd"),
        ("['💪'.length, '\\u05d0\\x41\\n', '\\ud83d\\udcaa']", [2, "אA\n", "💪"]),
        ("[t.sets.includes(3), t.sets.includes(5), 'abc'.includes('a', 1)]", [True, False, False]),
        ("['abc'.startsWith('b', 1), 'abc'.endsWith('b', 2)]", [True, True]),
        ("[t.none.deeper.trim(), t.coach.id, t.kg.trim()]", [None, None, None]),
        ("[t.__class__, t.name.__len__, t['con' + 'structor']]", [None, None, None]),
        ("{a: t.none, 'b': '}}', 3: {}}", {"b": "}}", "3": {}}),
        ("big", 2**63 + 1),
    ],
)
def test_an_expression_means_what_it_does_in_javascript(expression, expected):
    assert json.dumps(value(expression)) == json.dumps(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("t.kg = 1", "unexpected '= 1' at character 6"),
        ("t.kg and t.name", "unexpected 'and"),
        ("t.kg; 1", "unexpected ';"),
        ("t.kg >", "ends too soon"),
        ("--t.kg", "unexpected"),
        ("a ?? b || c", "unexpected '||"),
        ("`x`", "unexpected"),
        ("f(1)", "unexpected '\\(1"),
        ("t.sets.map(1)", "map\\(\\) is not allowed"),
        ("t.constructor", "'constructor' is not allowed"),
        ("t['__proto__']", "'__proto__' is not allowed"),
        ("'\\u12'", "not a valid escape"),
        ("!" * 1000 + "a", "nested"),
        ("[" * 1000 + "]" * 1000, "nested"),
        ("a + " * 2000 + "a", "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        compile_condition(text)


def test_a_long_flat_condition_is_not_too_deep():
    assert compile_condition(" || ".join(f"n === {n}" for n in range(250)))({"n": 249})


def test_a_template_keeps_types_alone_and_makes_text_otherwise():
    template = {
        "alone": ["{{t.sets}}", "{{ t.none }}", 7],
        "text": "{{t.kg * 2}}|{{t.none}}{{t.coach}}|{{t.sets}}|{{t.kg > 1}}",
        "{{ t.kg }}": {"once": "{{ sly }} }}"},
    }
    assert compile_template(template)(SCOPE) == {
        "alone": [[3, None, "5"], None, 7],
        "text": '123||[3,null,"5"]|true',
        "{{ t.kg }}": {"once": "{{ t.kg }} }}"},
    }


def test_a_template_names_every_bad_string():
    with pytest.raises(ExpressionError) as refusal:
        compile_template({"a": ["{{ 1 +"], "b": "{{ }}"})
    assert refusal.value.problems == ["a[0]: a '{{' is never closed", "b: the expression is empty"]


@pytest.mark.parametrize(
    "text",
    [
        "{{ items.join(wide) }}",
        "{{ wide }}" * 400,
        "x{{ [" + "[wide + 1]," * 300 + "] }}",
        ["{{ wide + 1 }}"] * 300,
    ],
    ids=len,
)
def test_small_text_cannot_build_a_huge_value(text):
    scope = {"items": [0] * 100_000, "wide": "x" * 500_000}
    render = compile_template(text)
    tracemalloc.start()
    try:
        with pytest.raises(ExpressionError, match="characters"):
            render(scope)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


ATOMS = ["a", "a.b", "a[0]", "a.length", "0", "1e308", "''", "'x'", "null", "[]", "{}", "NaN"]
SIGNS = ["+", "-", "*", "/", "%", "<", ">=", "==", "!==", "&&", "||", "??"]
METHODS = ["startsWith", "endsWith", "includes", "toUpperCase", "trim", "join"]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(SIGNS), inner),
        st.builds("({}).{}({}, {})".format, inner, st.sampled_from(METHODS), inner, inner),
        st.builds("({}{})".format, st.sampled_from("!-+"), inner),
        st.builds("[{}][{}]".format, inner, inner),
    ),
    max_leaves=8,
)
SOUP = st.lists(
    st.sampled_from([*ATOMS, *SIGNS, *"()[]{}.,?:!'\"\\", "{{", "}}"]) | st.text(max_size=2)
)


@settings(max_examples=100)
@given(EXPRESSIONS, JSON)
def test_any_valid_expression_gives_json_for_any_scope(expression, anything):
    assert compile_condition(expression)({"a": anything}) in (True, False)
    rendered = compile_template([f"{{{{ {expression} }}}}", f"-{{{{ {expression} }}}}"])
    json.dumps(rendered({"a": anything}), allow_nan=False)


@settings(max_examples=200)
@given(SOUP.map("".join))
def test_any_text_compiles_or_gets_a_clear_error(text):
    for build, source in ((compile_condition, text), (compile_template, "{{" + text + "}}")):
        try:
            build(source)({"a": [1]})
        except ExpressionError as error:
            assert str(error)


def test_importing_it_loads_no_parser():
    code = "import sys, spotter.runtime.expressions; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
