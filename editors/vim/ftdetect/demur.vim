autocmd BufNewFile,BufRead *.policy setlocal filetype=demur
