import pytest

PRICES = '''\
from algopy import Struct, UInt64, subroutine

FEE = 3


class Sale(Struct):
    price: UInt64


@subroutine
def with_fee(amount: UInt64) -> UInt64:
    """Adds the fee."""
    return amount + FEE
'''
SHOP = """\
from algopy import ARC4Contract, Txn, UInt64, arc4
from prices import Sale, with_fee


class Shop(ARC4Contract):
    def __init__(self) -> None:
        self.sold = UInt64(0)

    @arc4.abimethod
    def sell(self, sale: Sale) -> UInt64:
        total = with_fee(sale.price)
        total += Txn.fee
        self.sold += total
        return total
"""


@pytest.fixture
def shop(editor):
    editor.save("prices.py", PRICES)
    assert editor.diagnose("shop.py", SHOP) == []
    return editor


def test_diagnostics_of_unsaved_and_broken_code(shop):
    assert shop.diagnose("shop.py", SHOP.replace("Txn.fee", "tax")) == [
        ("tax", "`tax` is not defined")
    ]
    assert [word for word, _ in shop.diagnose("shop.py", SHOP.replace("Txn.fee", "= 1"))] == ["="]
    assert shop.diagnose("shop.py", SHOP) == []
    shop.diagnose("prices.py", PRICES.replace("with_fee", "other"))
    assert [word for word, _ in shop.shown("shop.py")] == ["with_fee"]
    assert sorted(path.name for path in shop.root.iterdir()) == ["aiken.toml", "prices.py"]


@pytest.mark.parametrize("imports", ["", "import algopy_x\n", "import algopy\nimport pytest\n"])
def test_other_python_is_left_alone(shop, imports):
    shop.type("other.py", imports + "print([1.5])\n")
    shop.diagnose("shop.py", SHOP)
    assert "other.py" not in shop.published
    assert shop.ask("documentSymbol", "other.py")["result"] is None


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("|with_fee(", "def with_fee(amount: UInt64) -> UInt64\n```\nAdds the fee."),
        ("return |total", "total: UInt64\n```"),
        ("self.|sold +=", "sold: UInt64\n```"),
        ("Txn.|fee", "fee -> UInt64\n```"),
    ],
)
def test_hover(shop, marked, text):
    assert shop.hover("shop.py", marked) == "```python\n" + text


@pytest.mark.parametrize(
    ("marked", "place"),
    [
        ("|with_fee(", ("prices.py", 11, "with_fee")),
        ("import |Sale", ("prices.py", 6, "Sale")),
        ("sale: |Sale", ("prices.py", 6, "Sale")),
        ("sale.|price", ("prices.py", 7, "price")),
        ("|sale.price", ("shop.py", 10, "sale")),
        ("self.|sold +=", ("shop.py", 7, "sold")),
        ("return |total", ("shop.py", 11, "total")),
    ],
)
def test_definition(shop, marked, place):
    assert shop.definition("shop.py", marked) == place


def test_references(shop):
    assert [line for _, line, _ in shop.references("shop.py", "self.|sold =")] == [7, 13]
    assert shop.references("shop.py", "|with_fee(") == [
        ("prices.py", 11, "with_fee"),
        ("shop.py", 2, "with_fee"),
        ("shop.py", 11, "with_fee"),
    ]


def test_only_locals_are_renamed(shop):
    assert shop.rename("shop.py", "return |total", "due") == {
        "shop.py": SHOP.replace("total", "due")
    }
    assert "would cause an error" in shop.rename("shop.py", "return |total", "Txn")
    assert "interface" in shop.rename("shop.py", "|sale.price", "deal")
    assert "only local variables" in shop.rename("shop.py", "self.|sold =", "count")


def test_completion(shop):
    def at(code):
        return shop.completions("shop.py", SHOP.replace("total += Txn.fee", code))

    assert {"sold", "sell"} <= set(at("self.|"))
    assert "price" in at("sale.pr|")
    assert {"sender", "fee"} <= set(at("Txn.|"))
    assert "length" in at("Txn.note.|")
    assert "UInt8" in at("arc4.|")
    assert "sold" in at("if with_fee(self.|")
    assert "sold" in at("while self.|\n            total += 1")
    assert {"total", "sale", "self", "with_fee", "Txn"} <= set(at("total += |"))
    assert "Bytes" in shop.completions("shop.py", "from algopy import |")


def test_import_fix(shop):
    text = SHOP.replace("Txn, ", "")
    shop.type("shop.py", text)
    assert shop.fixes("shop.py", "|Txn") == ["from algopy import Txn\n" + text]


def test_outline(shop):
    shop.type("prices.py", PRICES + "def (")
    assert shop.outline("prices.py") == {"FEE": {}, "Sale": {"price": {}}, "with_fee": {}}


def test_every_prefix_of_a_file_is_served(shop):
    for end in range(0, len(SHOP), 5):
        shop.type("shop.py", SHOP[:end])
        for method in ("completion", "hover", "documentSymbol"):
            assert "result" in shop.ask(method, "shop.py", SHOP[:end] + "|")
