"""Pairs the protocol's requests with their answers."""

from importlib.metadata import version

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from demur.lsp import answers
from demur.lsp.completion import complete
from demur.lsp.document import Document

server = LanguageServer("demur", version("demur"), text_document_sync_kind=types.TextDocumentSyncKind.Full)


def _document(uri: str) -> Document:
    return Document(uri, server.workspace.get_text_document(uri).source, server.workspace.position_codec)


def _publish(uri: str, found: list[types.Diagnostic]) -> None:
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _check(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    _publish(params.text_document.uri, answers.diagnostics(_document(params.text_document.uri)))


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _check_all(params: types.DidSaveTextDocumentParams) -> None:
    """Other open files may use the one that was saved."""
    for each in list(server.workspace.text_documents.values()):
        _publish(each.uri, answers.diagnostics(_document(each.uri)))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _clear(params: types.DidCloseTextDocumentParams) -> None:
    _publish(params.text_document.uri, [])


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" ", "=", "{", "(", "|", "&"])
)
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return complete(_document(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    return answers.hover(_document(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    return answers.definition(_document(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return answers.formatting(_document(params.text_document.uri))


@server.feature(
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(list(answers.TOKEN_TYPES.values()), [])
)
def _colour(params: types.SemanticTokensParams) -> types.SemanticTokens:
    return answers.semantic_tokens(_document(params.text_document.uri))
