"""The server's answers about one document."""

from lsprotocol import types

from demur.lsp import help, names
from demur.lsp.document import Document
from demur_dsl.compiler import compile_source
from demur_dsl.diagnostics import Diagnostic, PolicyError
from demur_dsl.errors import DemurError
from demur_dsl.formatter import format_source

TOKEN_TYPES = {
    "comment": "comment",
    "keyword": "keyword",
    "operator": "function",
    "option": "parameter",
    "constant": "enumMember",
    "number": "number",
    "string": "string",
    "definition": "variable",
}


def diagnostics(document: Document) -> list[types.Diagnostic]:
    try:
        found = compile_source(document.source, sentence=False).warnings
    except PolicyError as error:
        found = error.diagnostics
    except DemurError as error:
        return [types.Diagnostic(document.range(0, 0), str(error), types.DiagnosticSeverity.Error, source="demur")]
    return [_diagnostic(document, each) for each in found]


def _diagnostic(document: Document, found: Diagnostic) -> types.Diagnostic:
    message = found.message + (f"\nhint: {found.hint}" if found.hint else "")
    if found.span and found.span.source.name == document.source.name:
        where = document.range_of(found.span)
    else:
        # A fault in a file that this one uses is shown at the first `use`.
        start, end = next(((each.start, each.end) for each in document.tokens if each.statement == "use"), (0, 0))
        where, message = document.range(start, end), f"{found.span}: {message}" if found.span else message
    severity = types.DiagnosticSeverity.Error if found.is_error else types.DiagnosticSeverity.Warning
    return types.Diagnostic(where, message, severity, code=str(found.code), source="demur")


def hover(document: Document, position: types.Position) -> types.Hover | None:
    if (token := document.token_at(position)) is None:
        return None
    found = names.definition(document, token)
    if not (text := f"````demur\n{names.statement_text(*found)}\n````" if found else help.of_token(token)):
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), document.range(token.start, token.end))


def definition(document: Document, position: types.Position) -> types.Location | None:
    if (token := document.token_at(position)) is None:
        return None
    if token.statement == "use" and (used := document.used(token)):
        return types.Location(used.uri, used.range(0, 0))
    if (found := names.definition(document, token)) is None:
        return None
    return types.Location(found[0].uri, found[0].range(found[1].start, found[1].end))


def formatting(document: Document) -> list[types.TextEdit]:
    """Text that does not parse is left alone: its diagnostics say why."""
    try:
        text = format_source(document.source).replace("\n", "\r\n" if "\r\n" in document.text else "\n")
    except DemurError:
        return []
    return [] if text == document.text else [types.TextEdit(document.range(0, len(document.text)), text)]


def semantic_tokens(document: Document) -> types.SemanticTokens:
    data, last, kinds = list[int](), types.Position(0, 0), list(TOKEN_TYPES)
    for token in (each for each in document.tokens if each.kind in TOKEN_TYPES):
        start = document.position(token.start)
        column = start.character - (last.character if start.line == last.line else 0)
        data += [
            start.line - last.line,
            column,
            document.codec.client_num_units(token.text),
            kinds.index(token.kind),
            0,
        ]
        last = start
    return types.SemanticTokens(data)
