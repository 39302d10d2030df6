-- Drives the language server through each feature with Neovim 0.11 or later as its client.
--
--     nvim --clean --headless -l conformance/lsp_neovim.lua build/bin/tercet

local root = vim.fn.tempname()

local function save(name, lines)
  vim.fn.mkdir(vim.fs.dirname(root .. "/" .. name), "p")
  vim.fn.writefile(lines, root .. "/" .. name)
end

local function expect(feature, condition)
  assert(vim.wait(20000, condition, 5), feature .. " failed")
  io.write("ok ", vim.bo.filetype, " ", feature, "\n")
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function holds(piece)
  return function()
    return text():find(piece, 1, true) ~= nil
  end
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

local function open(name)
  vim.cmd.edit(root .. "/" .. name)
  assert(vim.wait(20000, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end, 5))
end

local function hover_shows(piece)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      vim.api.nvim_win_close(window, true)
      return table.concat(lines, "\n"):find(piece, 1, true) ~= nil
    end
  end
  return false
end

local function listed(feature, count, ask)
  local items = {}
  ask({ on_list = function(list) items = list.items end })
  expect(feature, function() return #items == count end)
end

-- The file lacks an import of `case.missing`, and has a local `amount` after an emoji.
local function drive(case)
  open(case.file)
  go_to(case.missing)
  local cursor = vim.api.nvim_win_get_cursor(0)
  expect("diagnostics", function()
    local first = vim.diagnostic.get(0)[1]
    return first ~= nil and first.lnum == cursor[1] - 1 and first.col == cursor[2]
  end)
  vim.lsp.buf.code_action({ apply = true })
  expect("import fix", holds(case.import))
  expect("diagnostics of unsaved text", function() return #vim.diagnostic.get(0) == 0 end)

  go_to("double(")
  vim.lsp.buf.hover()
  expect("hover", function() return hover_shows("Twice as much.") end)
  vim.lsp.buf.definition()
  expect("definition", function()
    return vim.fn.expand("%:t:r") == "numbers" and vim.fn.expand("<cword>") == "double"
  end)
  open(case.file)

  go_to("amount")
  listed("references", 2, function(options) vim.lsp.buf.references(nil, options) end)
  listed("symbols", 1, vim.lsp.buf.document_symbol)
  vim.lsp.buf.rename("share")
  expect("rename", holds("double(share)"))

  go_to([[double(\zsshare]])
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", params, 20000))
  expect("completion", function() return answer.result[1].label == "share" end)
end

vim.filetype.add({ extension = { ak = "aiken" } })
vim.lsp.config("tercet", {
  cmd = { vim.fs.abspath(arg[1]), "lsp" },
  filetypes = { "aiken", "python" },
  root_markers = { "aiken.toml", "pyproject.toml", ".git" },
})
vim.lsp.enable("tercet")
vim.o.swapfile = false

save("aiken.toml", { 'name = "me/editor"', 'version = "0.0.0"' })
save("lib/numbers.ak", { "/// Twice as much.", "pub fn double(n: Int) { n * 2 }" })
save("lib/main.ak", { "pub fn main() {", "let amount = 1", '(@"😀", numbers.double(amount)) }' })
drive({ file = "lib/main.ak", missing = "numbers", import = "use numbers" })
vim.lsp.buf.format({ timeout_ms = 20000 })
expect("formatting", holds('  (@"😀", numbers.double(share))\n}'))

save("shop/__init__.py", {})
save("shop/numbers.py", {
  "from algopy import UInt64, subroutine",
  "@subroutine",
  "def double(n: UInt64) -> UInt64:",
  '    """Twice as much."""',
  "    return n * 2",
})
save("shop/main.py", {
  "from algopy import UInt64, subroutine",
  "from shop.numbers import double",
  "@subroutine",
  "def main() -> None:",
  "    amount = UInt64(1)",
  '    log("😀", double(amount))',
})
drive({ file = "shop/main.py", missing = "log(", import = "from algopy import log" })
