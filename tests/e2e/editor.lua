-- Run after the setup that docs/editor.md gives. It fails on the first step that does not happen.
local function await(what, holds)
  assert(vim.wait(20000, holds, 20), "timed out: " .. what)
end

local function codes()
  return table.concat(vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)), " ")
end

local function lose_an_entry()
  vim.cmd("silent /^## 2026-05-20/,/^## 2026-05-19/-1 delete")
  await("the loss is marked", function() return codes() == "log-entry-removed" end)
  vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
end

vim.cmd("edit progress.md")
await("the server attaches", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
local saved = vim.api.nvim_buf_get_lines(0, 0, -1, true)

for _, kind in ipairs({ "quickfix", "source.fixAll" }) do
  lose_an_entry()
  vim.lsp.buf.code_action({ context = { only = { kind }, diagnostics = {} }, apply = true })
  await(kind .. " mends it", function() return codes() == "" end)
  assert(vim.deep_equal(vim.api.nvim_buf_get_lines(0, 0, -1, true), saved), kind .. " gave other text")
end

lose_an_entry()
local hover = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 5000)
assert(select(2, next(hover)).result.contents.value:find("log-entry-removed", 1, true), "no explanation")

vim.fn.writefile({ "allow: [{rule: log-entry-removed, path: progress.md, reason: a fresh start}]" }, ".harness-lint.yaml")
await("the config is picked up", function() return codes() == "" end)

local before = "- 🙂 é "
vim.api.nvim_buf_set_lines(0, -1, -1, true, { before .. "\u{202e}" })
await("hidden text is marked", function() return codes():find("hidden-characters", 1, true) end)
local hidden = vim.tbl_filter(function(found) return found.code == "hidden-characters" end, vim.diagnostic.get(0))
assert(hidden[1].col == #before, "the column is off")
print("every step happened")
