-- Copy these lines into init.lua. They need Neovim 0.7 or later, and arrowcheck on the PATH.
local client
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.ioa",
  callback = function(event)
    vim.bo.filetype = "ioa"
    vim.bo.commentstring = "# %s"
    client = client or vim.lsp.start_client({ name = "arrowcheck", cmd = { "arrowcheck", "lsp" }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(event.buf, client)
  end,
})
