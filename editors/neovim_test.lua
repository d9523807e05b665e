-- Edits variant.ioa as a user would, and writes what Neovim then shows to seen.json.
local seen = {}

local function await(what, test)
  assert(vim.wait(60000, test, 10), "timed out waiting for " .. what)
end

local function ask(method, params)
  local answers = assert(vim.lsp.buf_request_sync(0, method, params, 60000))
  local _, answer = next(answers)
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

local function at(pattern)
  assert(vim.fn.search(pattern, "w") > 0, pattern)
  return vim.lsp.util.make_position_params(0, "utf-16")
end

local function underlined(diagnostic)
  return vim.fn.getline(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)
end

local function edit()
  vim.cmd("edit variant.ioa")
  await("an error", function() return #vim.diagnostic.get(0) > 0 end)
  seen.underlined = underlined(vim.diagnostic.get(0)[1])

  seen.completions = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", at("hodls")))
  vim.cmd("%s/hodls/holds/")
  await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

  seen.hover = ask("textDocument/hover", at("holds")).contents.value
  local definition = ask("textDocument/definition", at("holds"))
  seen.definition = vim.fn.fnamemodify(vim.uri_to_fname(definition.uri), ":t") .. ":" .. definition.range.start.line + 1
  seen.references = #ask("textDocument/references", vim.tbl_extend("force", at("holds"), { context = { includeDeclaration = true } }))
  seen.outline = ask("textDocument/documentSymbol", at("holds"))[1].name

  vim.lsp.util.apply_workspace_edit(ask("textDocument/rename", vim.tbl_extend("force", at("holds"), { newName = "owns" })), "utf-16")
  vim.lsp.util.apply_text_edits(ask("textDocument/formatting", vim.lsp.util.make_formatting_params()), vim.fn.bufnr(), "utf-16")
  vim.cmd("wall")

  at("never")
  local actions = ask("textDocument/codeAction", vim.tbl_extend("force", vim.lsp.util.make_range_params(0, "utf-16"), { context = { diagnostics = {} } }))
  ask("workspace/executeCommand", { command = actions[1].command, arguments = actions[1].arguments })
  await("a verdict", function() return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) > 0 end)
  local verdict = vim.diagnostic.get(0)[1]
  seen.verdict = underlined(verdict) .. " " .. verdict.message
end

local ok, failure = xpcall(edit, debug.traceback)
seen.failure = not ok and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
