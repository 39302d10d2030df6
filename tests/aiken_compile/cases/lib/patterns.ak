//// Clauses are tried in order, however they overlap.

pub type Tree {
  Leaf
  Node(Tree, Int, Tree)
}

fn classify(pair: (List<Int>, Option<(Int, List<Int>)>)) -> Int {
  when pair is {
    ([], None) -> 0
    ([1, ..], Some((_, [x, y]))) -> x + y
    ([_, _, ..rest], Some((n, _))) -> n + length(rest)
    (_, Some((0, []))) | ([7], _) -> 100
    _ -> -1
  }
}

fn length(items: List<a>) -> Int {
  when items is {
    [] -> 0
    [_, ..rest] -> 1 + length(rest)
  }
}

test nested_lists_and_tuples() {
  [
    classify(([], None)),
    classify(([1, 2, 3], Some((9, [4, 5])))),
    classify(([1, 2, 3], Some((9, [4])))),
    classify(([], Some((0, [])))),
    classify(([7], None)),
    classify(([8], None)),
  ] == [0, 9, 10, 100, 100, -1]
}

fn spell(n: Int) -> ByteArray {
  when n is {
    0 -> "zero"
    -1 | 1 -> "unit"
    18446744073709551616 -> "huge"
    _ -> "other"
  }
}

fn count(word: ByteArray) -> Int {
  when word is {
    "zero" -> 0
    "unit" -> 1
    _ -> 2
  }
}

test literals() {
  and {
    spell(18446744073709551616) == "huge",
    [count(spell(0)), count(spell(-1)), count(spell(5))] == [0, 1, 2],
  }
}

fn rotate(tree: Tree) -> Tree {
  when tree is {
    Node(Node(a, x, b), y, Leaf as c) -> Node(a, x, Node(b, y, c))
    Node(Leaf, _, Node(..) as right) -> right
    other -> other
  }
}

test names_for_parts() {
  let small = Node(Leaf, 1, Leaf)
  and {
    rotate(Node(small, 2, Leaf)) == Node(Leaf, 1, Node(Leaf, 2, Leaf)),
    rotate(Node(Leaf, 2, small)) == small,
    rotate(small) == small,
  }
}

test a_list_pattern_wants_its_length() fail {
  expect [_, _] = [1, 2, 3]
  True
}
