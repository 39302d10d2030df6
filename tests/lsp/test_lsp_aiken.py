import pytest

ITEM = "lib/shop/item.ak"
ITEM_TEXT = """\
/// Something for sale.
pub type Item {
  price: Int,
  count: Int,
}

pub type Offer {
  Free
  Discount(Int)
}

/// What it all costs.
pub fn total(item: Item, with offer: Offer) -> Int {
  let Item { price, count } = item
  when offer is {
    Free -> 0
    Discount(less) -> price * count - less
  }
}
"""
SHOP = "validators/shop.ak"
SHOP_TEXT = """\
use shop/item.{Discount, Item, total as sum}

validator shop(limit: Int) {
  mint(redeemer: Data, _policy, _transaction) {
    if redeemer is Item {
      item.total(redeemer, with: Discount(1)) < limit
    } else {
      False
    }
  }

  else(_) {
    limit > 0
  }
}

test cheap() {
  let price = 2
  let item = Item { price, count: 1 }
  sum(item, item.Free) < item.price
}
"""


@pytest.fixture
def shop(editor):
    editor.save(ITEM, ITEM_TEXT)
    editor.save(SHOP, SHOP_TEXT)
    assert editor.diagnose(SHOP, SHOP_TEXT) == []
    return editor


def test_an_unsaved_edit_reaches_importers_until_it_is_closed(shop):
    assert shop.diagnose(ITEM, ITEM_TEXT.replace("with offer", "offer")) == []
    assert shop.shown(SHOP) == [("with", "unknown label `with`")]
    shop.send(method="textDocument/didClose", params={"textDocument": shop.document(ITEM)})
    while shop.shown(SHOP):
        shop.receive()


def test_a_closed_file_gets_and_loses_diagnostics(shop):
    shop.save("lib/other.ak", "use shop/item\npub const a = item.extra\n")
    shop.diagnose(ITEM, ITEM_TEXT)
    assert shop.shown("lib/other.ak") == [("extra", "`shop/item` exports no such `extra`")]
    shop.diagnose(ITEM, ITEM_TEXT + "pub const extra = 1\n")
    assert shop.shown("lib/other.ak") == []


def test_code_after_a_syntax_error_is_checked(editor):
    text = "pub fn a() { 1 + }\n\npub fn b() -> Int { True }\n"
    assert [word for word, _ in editor.diagnose("lib/new.ak", text)] == ["+", "True"]
    assert "fn b() -> Int" in editor.hover("lib/new.ak", "fn |b")


def test_a_file_outside_a_project_has_its_syntax_checked(editor):
    assert [word for word, _ in editor.diagnose("loose.ak", "fn a() { b + }")] == ["+"]


def test_a_missing_package_is_reported_and_nothing_is_written(editor):
    dependency = '[[dependencies]]\nname = "me/gone"\nversion = "v1.0.0"\nsource = "github"\n'
    editor.save("aiken.toml", editor.text("aiken.toml") + dependency)
    assert editor.diagnose("lib/a.ak", "") == [
        ("", "types are not checked: `me/gone` v1.0.0 is not installed")
    ]
    assert "+" in dict(editor.diagnose("lib/b.ak", "fn a() { 1 + }"))
    assert [path.name for path in editor.root.iterdir()] == ["aiken.toml"]


def test_a_dependency_can_be_entered_but_not_renamed(editor):
    package = 'name = "me/kit"\nversion = "v1.0.0"\nsource = "github"\n'
    editor.save("aiken.toml", editor.text("aiken.toml") + "[[dependencies]]\n" + package)
    editor.save("build/packages/packages.toml", "[[packages]]\n" + package)
    kit = "build/packages/me-kit/lib/kit.ak"
    editor.save(kit, "pub const one = 1\n")
    editor.save("lib/a.ak", "use kit\npub const a = kit.one\n")
    editor.type("lib/a.ak", editor.text("lib/a.ak"))
    assert editor.definition("lib/a.ak", "kit.|one") == (kit, 1, "one")
    assert "not defined in this project" in editor.rename("lib/a.ak", "kit.|one", "two")
    assert editor.diagnose(kit, editor.text(kit)) == []
    assert "const one: Int" in editor.hover(kit, "|one")


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("item.|total(", "fn total(item: Item, with: Offer) -> Int\n```\nWhat it all costs."),
        ("total(|redeemer", "redeemer: Item\n```"),
        ("let |price", "price: Int\n```"),
        ("|Discount(1)", "Discount: fn(Int) -> Offer\n```"),
        ("is |Item", "pub type Item {\n  price: Int,\n  count: Int,\n}\n```\nSomething for sale."),
    ],
)
def test_hover(shop, marked, text):
    assert shop.hover(SHOP, marked) == "```aiken\n" + text


@pytest.mark.parametrize(
    ("marked", "place"),
    [
        ("|sum(", (ITEM, 13, "total")),
        ("|with:", (ITEM, 13, "with")),
        ("item.|price", (ITEM, 3, "price")),
        ("|item.price", (SHOP, 19, "item")),
        ("|item.Free", (ITEM, 1, "")),
        ("item.|Free", (ITEM, 8, "Free")),
        ("use |shop", (ITEM, 1, "")),
        ("{|Discount", (ITEM, 9, "Discount")),
        ("limit| > 0", (SHOP, 3, "limit")),
    ],
)
def test_definition(shop, marked, place):
    assert shop.definition(SHOP, marked) == place


def test_references(shop):
    uses = [(SHOP, 1, "total"), (SHOP, 6, "total"), (SHOP, 20, "sum")]
    assert shop.references(SHOP, "|sum(") == [(ITEM, 13, "total"), *uses]
    assert shop.references(SHOP, "|sum(", declaration=False) == uses


@pytest.mark.parametrize(
    ("marked", "old", "new"),
    [
        ("is |Item", "Item", "Ware"),
        ("item.|total(", "total", "cost"),
        ("|Discount(1)", "Discount", "Off"),
        ("|with:", "with", "under"),
        ("|limit >", "limit", "most"),
        ("total(|redeemer", "redeemer", "given"),
    ],
)
def test_rename(shop, marked, old, new):
    texts = {ITEM: ITEM_TEXT, SHOP: SHOP_TEXT}
    expected = {name: text.replace(old, new) for name, text in texts.items() if old in text}
    assert shop.rename(SHOP, marked, new) == expected


def test_rename_spells_out_a_shorthand(shop):
    assert (
        "let two = 2\n  let item = Item { price: two,"
        in shop.rename(SHOP, "let |price", "two")[SHOP]
    )
    texts = shop.rename(SHOP, "item.|price", "cost")
    assert "Item { cost: price, count: 1 }" in texts[SHOP]
    assert "let Item { cost: price, count }" in texts[ITEM]


def test_rename_refuses_to_change_the_meaning(shop):
    assert "would cause an error" in shop.rename(SHOP, "let |price", "when")
    assert "one word" in shop.rename(SHOP, "let |price", "a b")
    assert "alias" in shop.rename(SHOP, "|sum(", "add")
    shop.type("lib/a.ak", "pub fn f(a: Int) {\n  let b = 1\n  a + b\n}\n")
    assert "would change what the code refers to" in shop.rename("lib/a.ak", "let |b", "a")
    shop.type("lib/a.ak", "pub const a = (")
    assert "fix it first" in shop.rename(SHOP, "is |Item", "Ware")


def test_completion(shop):
    def after(code):
        return shop.completions("lib/a.ak", "use shop/item.{Item}\n" + code)

    assert after("fn f(ware: Item) { ware.| }") == ["price", "count"]
    assert after("fn f(ware: Item) { f(ware.pr|\n") == ["price", "count"]
    assert set(after("fn f(a: item.|")) == {"total", "Item", "Offer", "Free", "Discount"}
    names = after("fn f(a) {\n  let b = { let gone = 1 gone }\n  |\n}\nfn g(other) { 1 }")
    assert names[:2] == ["b", "a"]
    assert {"g", "item", "Item", "Some", "when"} <= set(names)
    assert not {"gone", "other", "total"} & set(names)
    assert after("// a.|") == []
    assert "shop/item" in after("use shop/|")
    assert "total" in after("use shop/item.{to|} as again")


def test_import_fix(shop):
    shop.type("lib/a.ak", "//// About.\npub const a = item.Free\n")
    assert shop.fixes("lib/a.ak", "|item") == [
        "//// About.\nuse shop/item\npub const a = item.Free\n"
    ]


def test_removing_unused_imports(shop):
    rest = "pub const a = Free\n"
    shop.type("lib/a.ak", "use aiken/builtin\nuse shop/item.{total as sum, Free}\n" + rest)
    assert shop.fixes("lib/a.ak", "|builtin") == ["use shop/item.{total as sum, Free}\n" + rest]
    assert shop.fixes("lib/a.ak", "|total") == ["use aiken/builtin\nuse shop/item.{Free}\n" + rest]


def test_a_type_and_the_constructor_of_its_name_are_renamed_together(editor):
    texts = {
        "lib/a.ak": "pub type Box {\n  Box(Int)\n}\n",
        "lib/b.ak": "use a.{Box}\npub const one: Box = Box(1)\n",
    }
    for name, text in texts.items():
        editor.type(name, text)
    expected = {name: text.replace("Box", "Jar") for name, text in texts.items()}
    assert editor.rename("lib/b.ak", "|Box(1)", "Jar") == expected


def test_outline(shop):
    assert shop.outline(SHOP) == {"shop": {"mint": {}, "else": {}}, "cheap": {}}
    shop.type(ITEM, ITEM_TEXT + "fn broken(")
    assert shop.outline(ITEM) == {
        "Item": {"price": {}, "count": {}},
        "Offer": {"Free": {}, "Discount": {}},
        "total": {},
        "broken": {},
    }


def test_formatting(editor):
    def formatted(text):
        editor.type("lib/a.ak", text)
        edits = editor.ask("formatting", "lib/a.ak")["result"]
        return edits and editor.applied({"changes": {editor.document("lib/a.ak")["uri"]: edits}})

    assert formatted('fn a(){\r\n@"😀"}') == {"lib/a.ak": 'fn a() {\n  @"😀"\n}\n'}
    assert formatted("fn a() {\r\n  1\r\n}\r\n") == []
    assert formatted("fn a(){") is None


def test_every_prefix_of_a_file_is_served(shop):
    for end in range(0, len(ITEM_TEXT), 5):
        shop.type(ITEM, ITEM_TEXT[:end])
        for method in ("completion", "hover", "documentSymbol"):
            assert "result" in shop.ask(method, ITEM, ITEM_TEXT[:end] + "|")
