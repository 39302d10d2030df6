"""`tercet avm assemble` and `disassemble`."""

import pytest


@pytest.fixture
def assemble(tercet, tmp_path):
    def run(body, *options, version=11, status=0):
        (tmp_path / "a.teal").write_text(f"#pragma version {version}\n{body}")
        return tercet("avm", "assemble", "--message-format=json", *options, "a.teal", status=status)

    return run


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("pushint 300 // a comment", "81 ac02"),
        ('pushbytes "a;//\\x00\\""', "80 06 613b2f2f0022"),
        ("pushbytess base64(//8=) b64 //8= base32(ME)", "82 03 02ffff 02ffff 0161"),
        ("txn ApplicationArgs 1; frame_dig -1; extract; replace 3", "361a01 8bff 58 5c03"),
        ("top: b end; bz top; switch top end; end:", "420009 41fffa 8d02fff40000"),
        ("int 7; int 9; int 9; int pay; int 7; int 9", "20 02 0907 23 22 22 8101 23 22"),
        ("intcblock 5; int 9; int 9; intc 0", "200105 8109 8109 22"),
        ('method "add(uint64,uint64)uint128"', "80 04 8aa3b61f"),
        ("addr AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAY5HFKQ", "80 20" + "00" * 32),
    ],
)
def test_teal_gives_its_bytes_and_comes_back(assemble, tercet, tmp_path, body, code):
    expected = "0b" + code.replace(" ", "") + "\n"
    assert assemble(body).stdout == expected
    assemble(body, "-o", "a.bin")
    (tmp_path / "b.teal").write_text(tercet("avm", "disassemble", "a.bin").stdout)
    assert tercet("avm", "assemble", "b.teal").stdout == expected


def test_version_13_branches_take_as_few_bytes_as_they_can(assemble):
    body = "#pragma autosalt false\ntop: b end\n" + "pop\n" * 62 + "bz top\nend:"
    assert assemble(body, version=13).stdout == "0d428201" + "48" * 62 + "418101\n"


def test_a_salt_is_added_only_where_the_address_needs_it(assemble):
    programs = [assemble(f"#pragma autosalt true\npushint {n}").stdout.strip() for n in range(16)]
    salts = {program[6:10] for program in programs}
    assert salts == {"", "2001"}


def test_template_variables_take_their_values(assemble):
    done = assemble("pushint TMPL_A; pushbytes TMPL_B", "-TTMPL_A=5", '-TTMPL_B="x"')
    assert done.stdout == "0b8105800178\n"


def test_every_mistake_is_located_and_nothing_is_written(assemble, tmp_path):
    body = "asert\nb nowhere\ntxn Sendr\nsha512\ndig 256\npushint TMPL_A\na:\na: dup 1\n"
    done = assemble(body, "-o", "a.bin", status=1)
    places = [(2, 1), (3, 3), (4, 5), (5, 1), (6, 5), (7, 9), (9, 1), (9, 4)]
    assert sorted(error[:2] for error in done.errors) == places
    assert done.diagnostics[0]["hints"] == ["did you mean `assert`?"]
    assert not (tmp_path / "a.bin").exists()


def test_a_branch_into_an_instruction_is_refused(tercet, tmp_path):
    (tmp_path / "a.hex").write_text("0b4200018105\n")
    assert "at byte 1: a branch" in tercet("avm", "disassemble", "a.hex", status=1).stderr
