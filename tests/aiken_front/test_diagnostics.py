"""Each error and warning of the parser and the checker. `»` stands where it must point."""

import pytest

SHAPES = """\
pub type Shape { Dot Circle { radius: Int } }
pub type Size { width: Int, height: Int }
pub opaque type Secret { value: Int }
pub type Wrapper { inner: Box }
pub type Box { secrets: List<Secret> }
pub type Veiled = Secret
pub fn area(size: Size, scale by: Int) -> Int { size.width * size.height * by }
pub fn secret() -> Secret { Secret(1) }
fn hidden() { 1 }
pub fn shown() { hidden() }
"""
MINT = "mint(_r, _p, _t) { True }"
ALL_HANDLERS = "spend(_d, _r, _o, _t) { True } " + " ".join(
    MINT.replace("mint", purpose) for purpose in ("mint", "withdraw", "publish", "vote", "propose")
)

SYNTAX_ERRORS = [
    ("const a = 1 »$", "unexpected character `$`"),
    ("const a =»\u00a01", "0xc2a0"),
    ('const a = »"open', "never closed"),
    ('const a = "»\\q"', "unknown escape"),
    ('const a = #»"abc"', "not base 16"),
    ("const a = #[1, »256]", "between 0 and 255"),
    ("const a = »#[1, 0x02]", "mix decimal and hexadecimal"),
    ('const a = #»<Bls12_381, G3>"00"', "unknown curve"),
    ("const a = (1, 2).»1th", "written `1st`"),
    ("const a = (1, 2).»0th", "no tuple has"),
    ("const a = »fail", "expected an expression"),
    ("const a = (1,»)", "expected an expression"),
    ("const a = [1 »2]", "expected `,` or `]`"),
    ("const a = [, »1]", "expected `]`"),
    ("fn f(x) { when x is { [», ..rest] -> 1 } }", "expected a pattern"),
    ("fn f(x) { when x is { »[..rest] -> 1 } }", "needs an element"),
    ("fn f(x) { when x is { [_, ..»[]] -> 1 } }", "only a variable"),
    ('fn f(x) { when x is { »@"a" -> 1 } }', "cannot be a pattern"),
    ("fn f(x) { when x is { a »if a -> 1 } }", "guards"),
    ("fn f() {\n  1 »==\n}", "no right operand"),
    ("fn f(g) { g(1 »2) }", "expected `,` or `)`"),
    ("const a = [1 == »]", "expected an expression"),
    ("fn f() { Some(»a: 1) }", "between braces"),
    ("fn f() { if True { 1 } »}", "expected `else`"),
    ("fn f() {\n  »let a =\n  let b = 1\n  b\n}", "has no value"),
    ('fn f() { trace "a"», 1 }', "`:` between"),
    ("fn f(x) {\n  ///» one\n  /// two\n  expect x\n}", "must be one line"),
    ("fn f(x) { expect Foo { a, .. } »x }", "expected `=`"),
    ("fn f() {\n  1»\n", "the end of the file"),
    ("fn f\n»() { 1 }", "on the same line"),
    ("fn »when() { 1 }", "expected a name"),
    ("type T { a: »(Int) }", "at least two"),
    ("type T { @tag(»18446744073709551616) A B }", "64 bits"),
    ("@»record type T { a: Int }", "`tag` or `list`"),
    ("pub »test t() { True }", "`fn`, `const` or `type`"),
    ("test t(x via »fn(p) { p }) { True }", "may follow `via`"),
    ("const a = 1\n»use shapes", "before all declarations"),
    ("validator v { else(_) { True } »mint(a, b, c) { True } }", "comes last"),
]

DECLARATION_ERRORS = [
    ("»use shape", "unknown module `shape`"),
    ("»use env", "unknown environment"),
    ("use shapes.{»hidden}", "exports no such `hidden`"),
    ("use shapes.{area, »shown as area}", "appears twice"),
    ("use shapes\n»use aiken/builtin as shapes", "appears twice"),
    ("use shapes.{Size}\n»type Size { Small }", "appears twice"),
    ("type T { A }\n»type T { B }", "appears twice"),
    ("type T { A }\ntype U { »A }", "appears twice"),
    ("type T { a: Int, »a: Int }", "appears twice"),
    ("»type A = List<B>\ntype B = A", "contains itself"),
    ("type T { a: »b }", "unknown type parameter"),
    ("type T { a: »Integer }", "unknown type `Integer`"),
    ("type T { a: »List<Int, Int> }", "takes 1 type argument, not 2"),
    ("type T<a> { Leaf Node(T<»List<a>>) }", "expected `a`"),
    ("type T { »a: fn() -> Int }", "cannot be stored"),
    ("type T { »a: MillerLoopResult }", "cannot be stored"),
    ("»@list\ntype T { A B }", "takes no decorator"),
    ("type T { »@list A B }", "belongs on the type"),
    ("»@list @tag(1) type T { a: Int }", "only one decorator"),
    ("type T { @tag(1) A »B }", "have the tag 1"),
    ("fn f() { 1 }\n»const f = 1", "appears twice"),
    ("fn f(a, »a) { 1 }", "appears twice"),
    ("fn f(x a, »y a) { 1 }", "appears twice"),
    ("const a = »b\nconst b = 1", "only the constants above"),
    ("»const f = fn(x) { x }", "generic function"),
    ("type T { A }\n»pub fn f() { [A] }", "exposes the private type `T`"),
    ("type T { A }\npub type U { »B(T) }", "exposes the private type `T`"),
    ("»test t() { 1 }", "returns `Bool` or `Void`"),
    ("test t(a via f, »b via f) { True }", "at most one"),
    ("test t(a via »1) { a }", "expected a `Fuzzer<_>`"),
    ("fn f() -> Fuzzer<a> { fail }\ntest t(_a via »f()) { True }", "not a concrete type"),
    ("fn f() -> Fuzzer<Int> { fail }\ntest t(a: Bool via »f()) { a }", "expected `Bool`"),
    ("fn f() -> Fuzzer<Int> { fail }\nbench b(a via »f()) { a }", "expected a `Sampler<_>`"),
    ("»bench b() { 1 }", "exactly one"),
    ("validator v { »burn(_r, _p, _t) { True } }", "unknown purpose"),
    ("validator v { »mint(_r, _t) { True } }", "a policy id"),
    ("validator v { »else(_a, _b) { True } }", "the script context"),
    ("validator v { »mint(_r, _p, _t) -> Int { 1 } }", "returns `Bool`"),
    ("validator v { spend(»_d: Int, _r, _o, _t) { True } }", "must be an `Option`"),
    (f"validator v {{ {MINT} »{MINT} }}", "appears twice"),
    (f"validator v {{ {ALL_HANDLERS} »else(_) {{ fail }} }}", "never reached"),
    (f"use shapes\n»validator shapes {{ {MINT} }}", "appears twice"),
    (f"validator v {{ {MINT} }}\ntest t() {{ v.»spend(1) }}", "no handler `spend`"),
]

# Bodies of a function with the parameters below.
EXPRESSION_ERRORS = [
    ("»nothing", "unknown variable"),
    ("»Nothing", "unknown constructor"),
    ("»lists.map", "unknown module"),
    ("shapes.»Secret(1)", "exports no such"),
    ("Shape.»Square", "no constructor `Square`"),
    ("»Option.None", "only an imported type"),
    ("1 + »True", "expected `Int`, found `Bool`"),
    ("»1 < 2 < 3", "expected `Int`, found `Bool`"),
    ('1 == »"a"', "expected `Int`, found `ByteArray`"),
    ("»area == area", "cannot be compared"),
    ("True && »1", "expected `Bool`"),
    ("!»1", "expected `Bool`"),
    ("»1?", "expected `Bool`"),
    ("»and { True }", "at least two"),
    ("»[1, True]", "expected `Int`"),
    ("»[1, ..1]", "expected `List<Int>`"),
    ("»[area]", "cannot be stored"),
    ("»(1, area)", "cannot be stored"),
    ("»(1, 2).3rd", "no 3rd element"),
    ("»size.1st", "no 1st element"),
    ("»size.depth", "no field `depth`"),
    ("»shape.radius", "no field `radius`"),
    ("»shapes.secret().value", "no field `value`"),
    ("fn(x) { »x.width }", "not known yet"),
    ("fn(x) { x(»x) }", "expected `_`"),
    ("»size(1)", "expected a function"),
    ("»area(size)", "takes 2 arguments, not 1"),
    ("area(size, »by: 1)", "unknown label `by`"),
    ("area(scale: 1, »scale: 2)", "appears twice"),
    ("identity(»value: 1)", "unexpected label"),
    ("1 |> »not", "expected `Bool`, found `Int`"),
    ("»1 |> area(1)", "expected `Size`"),
    ("»Circle { ..shape, radius: 1 }", "several constructors"),
    ("»Some { ..size, width: 1 }", "named fields"),
    ("Size { ..»1, width: 1 }", "expected `Size`"),
    ("Size { ..size, width: 1, »width: 2 }", "appears twice"),
    ("Size { ..size, width: »True }", "expected `Int`"),
    ("if »1 { 1 } else { 2 }", "expected `Bool`"),
    ("if True { 1 } else { »False }", "expected `Int`"),
    ("when shape is { Dot -> 1 »_ -> False }", "expected `Int`"),
    ("»when shape is { Dot -> 1 }", "does not cover `Circle { .. }`"),
    ("»when [size] is { [] -> 1 [_] -> 2 }", "does not cover `[_, _, ..]`"),
    ("»when (True, 1) is { (True, _) -> 1\n(_, 0) -> 2 }", "does not cover `(False, _)`"),
    ("when 1 is { 1 -> 1 2 | »0x1 -> 2 _ -> 3 }", "never reached"),
    ("when shape is { Dot -> 1 Circle { .. } -> 2 »_ -> 3 }", "never reached"),
    ("when shape is { »Circle { radius } | Dot -> radius }", "must bind `radius`"),
    ("when shape is { Dot | Circle { »radius } -> 1 }", "not bound by"),
    ("when shape is { Circle { radius, ».. } -> radius _ -> 1 }", "not needed"),
    ("when shape is { »Dot(a) -> 1 _ -> 1 }", "takes 0 fields"),
    ("when shape is { »[] -> 1 _ -> 1 }", "expected `Shape`"),
    ("let (a, »a) = (1, 2)\n  a", "appears twice"),
    ("let »(a, b) = (1, 2, 3)\n  a + b", "expected `(Int, Int, Int)`"),
    ("»let Dot = shape\n  1", "does not cover"),
    ("let a, »b = 1\n  a", "only with `<-`"),
    ("let a: Int = »data\n  a", "expected `Int`, found `Data`"),
    ('let a: Data = »@"text"\n  a', "expected `Data`"),
    ("let a: Data = »generic\n  a", "expected `Data`"),
    ("»let a = 1", "cannot end in"),
    ("»let a <- identity", "cannot end in"),
    ("and { True, »expect True }", "found an assignment"),
    ("»1\n  2", "thrown away"),
    ("»expect a = data\n  a", "needs a type"),
    ("»expect Some(a) = data\n  a", "needs a type"),
    ("expect a: shapes.Secret = »data\n  a", "opaque"),
    ("expect a: shapes.Veiled = »data\n  a", "opaque"),
    ("expect a: Option<(Int, shapes.Wrapper)> = »data\n  a", "opaque"),
    ("expect shapes.Wrapper { inner } = »data\n  inner", "opaque"),
    ("expect a: List<_> = »data\n  [shapes.secret(), ..a]", "opaque"),
    ("expect a: List<_> = »data\n  a", "generic"),
    ("if »data is shapes.Wrapper { 1 } else { 2 }", "opaque"),
    ("trace »area\n  1", "cannot be traced"),
]

WARNINGS = [
    ("»use shapes", "unused import `shapes`"),
    ("use shapes.{»area}", "unused import `area`"),
    ("»fn f() { 1 }", "unused private function"),
    ("»const a = 1", "unused private constant"),
    ("»type T { A B }", "unused private type"),
    ("type T { A »B }\ntest t() { A == A }", "unused constructor `B`"),
    ("pub fn f(»a) { 1 }", "unused variable `a`"),
    ("pub fn f() {\n  let »a = 1\n  let a = 2\n  a\n}", "unused variable `a`"),
    (f"validator v(»a: Int) {{ {MINT} }}", "unused parameter `a`"),
    ("pub fn f() {\n  let »_ = 1\n  2\n}", "does nothing"),
    ("pub fn f() {\n  »expect (a, _) = (1, 2)\n  a\n}", "always matches"),
    ("pub fn f(x: Int) { when x is { »_ -> 1 } }", "one clause"),
    ("pub fn f(x: Int) { if »x is Int { 1 } else { 2 } }", "casts from `Data`"),
    ("pub fn f(x: »_) { x + 1 }", "left open"),
    ("pub fn f() -> Int { »todo }", "unfinished"),
    ("»pub fn f() -> Int {}", "unfinished"),
    (f'pub const a = »"{"ab" * 28}"', "looks like base 16"),
    ("pub type T { a: Int }\npub fn f(t) { »T { ..t } }", "changes no field"),
    ("pub type T { a: Int }\npub fn f(t) { »T { ..t, a: 1 } }", "replaces every field"),
    ("pub type T { a: Int }\npub fn f(»T(a)) { a }", "by position"),
]


def in_function(body):
    return (
        "use shapes.{Circle, Dot, Shape, Size, area}\n"
        f"fn f(size: Size, shape: Shape, data: Data, generic: a) {{\n  {body}\n}}\n"
    )


def expect_one(check, marked, words, severity):
    before = marked[: marked.index("»")]
    place = (before.count("\n") + 1, len(before.rsplit("\n", 1)[-1]) + 1)
    files = {"validators/main.ak": marked.replace("»", ""), "lib/shapes.ak": SHAPES}
    found = check(files, status=int(severity == "error")).diagnostics
    assert [(each["severity"], each["span"]["line"], each["span"]["column"]) for each in found] == [
        (severity, *place)
    ]
    assert words in found[0]["message"]


@pytest.mark.parametrize(("marked", "words"), SYNTAX_ERRORS + DECLARATION_ERRORS)
def test_error(check, marked, words):
    expect_one(check, marked, words, "error")


@pytest.mark.parametrize(("marked", "words"), EXPRESSION_ERRORS)
def test_error_in_a_body(check, marked, words):
    expect_one(check, in_function(marked), words, "error")


@pytest.mark.parametrize(("marked", "words"), WARNINGS)
def test_warning(check, marked, words):
    expect_one(check, marked, words, "warning")


def test_one_run_reports_a_syntax_error_in_each_declaration(check):
    source = "fn f() {\n  g(1\n}\n\nfn g(x) { x }\n\ntype T { a: }\n\nconst c = [1 2]\n"
    assert [error[:2] for error in check(source, status=1).errors] == [(3, 1), (7, 13), (9, 14)]


def test_one_run_reports_each_type_error_and_none_that_follows_from_them(check):
    source = "fn f() {\n  let a = nothing\n  let b = a.c + True\n  when a is { Some(d) -> d.e }\n}"
    assert [error[:2] for error in check(source, status=1).errors] == [(2, 11), (3, 17)]


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("fn f(count) { cuont }", "`count`"),
        ("fn f() { shapes.area }", "`use shapes`"),
        ("fn f(s: Size) { s }", "`use shapes.{Size}`"),
        ("fn f(d: Data) { d + 1 }", "`expect value: Int = ...`"),
    ],
)
def test_hints_say_what_to_write(check, source, hint):
    run = check({"validators/main.ak": source, "lib/shapes.ak": SHAPES}, status=1)
    assert hint in run.diagnostics[0]["hints"][0]


def test_only_compact_traces_warn_of_a_label_that_is_no_string(check):
    source = "pub fn f() {\n  trace 1\n  2\n}"
    assert check(source, status=0).diagnostics == []
    [warning] = check(source, "--trace-level", "compact", status=0).diagnostics
    assert (warning["span"]["line"], warning["span"]["column"]) == (2, 9)


@pytest.mark.parametrize("command", [["check"], ["build"]])
def test_errors_reach_a_pipe_and_nothing_is_written(tercet, write, tmp_path, command):
    write({"lib/main.ak": "pub fn f() -> Int {\n  True\n}\n", "plutus.json": "earlier"})
    assert "lib/main.ak:2:3" in tercet("aiken", *command, status=1).stderr
    assert (tmp_path / "plutus.json").read_text() == "earlier"


def test_a_point_must_lie_on_its_curve(check):
    run = check('pub const point = #<Bls12_381, G1>"00"')
    if "needs blst" in run.stderr:
        pytest.skip("built without blst")
    assert run.errors == [(1, 19, "this point is not on the curve")]
