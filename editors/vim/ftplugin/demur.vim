setlocal commentstring=#\ %s expandtab shiftwidth=4
let b:undo_ftplugin = "setlocal commentstring< expandtab< shiftwidth<"
