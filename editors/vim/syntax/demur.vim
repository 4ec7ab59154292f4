" Demur policies. Operators are known by their place, so those of plug-ins are coloured too.
if exists("b:current_syntax")
  finish
endif
scriptencoding utf-8
syntax case ignore

syntax keyword demurWord with each step when using over by below above for at most only given is to subject
syntax keyword demurWord then nextgroup=demurOperator skipwhite
syntax keyword demurConstant auto betP bel pl dsmp boundary negative imprecise rejected deferred
syntax match demurNumber /\v<\d+(\.\d+)?(e[-+]?\d+)?>\%?/
syntax match demurOption /\v<\k+\ze\s*\=/
syntax match demurConstant /\v<([2D]\^)?(Θ|Theta)>/
syntax match demurOperator /\k\+/ contained
syntax match demurName /\v[^ \t="#]+\s*\=/ contained nextgroup=demurOperator skipwhite
syntax match demurStatement /\v^(data|features|evidence|policy|scan|study)>/ nextgroup=demurName,demurOperator skipwhite
syntax match demurStatement /\v^(use|classes|unknown|overlap|tune|expect|param)>/
syntax region demurString start=/"/ end=/"\|$/ oneline
syntax match demurComment /#.*/ contains=@Spell

highlight default link demurStatement Statement
highlight default link demurWord Keyword
highlight default link demurOperator Function
highlight default link demurName Identifier
highlight default link demurOption Type
highlight default link demurConstant Constant
highlight default link demurNumber Number
highlight default link demurString String
highlight default link demurComment Comment

let b:current_syntax = "demur"
