"""`demur lsp` as an editor meets it: another process, with positions in UTF-16 and Windows line ends."""

import asyncio
import sys
from itertools import count

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

LINES = [
    'classes "😀", cafe\u0301, 𝔸',
    "policy sets = argmax pl over 2^Θ with weights={😀|cafe\u0301: 0.5}, r=70",
    "expect sets given {😀: 0.5, Θ: 0.5} is 𝔸",
]
TEXT = "\r\n".join(LINES) + "\r\n"


def units(text):
    return len(text.encode("utf-16-le")) // 2


def place(line, word):
    start = units(LINES[line][: LINES[line].rindex(word)])
    return types.Range(types.Position(line, start), types.Position(line, start + units(word)))


class Editor:
    def __init__(self, folder):
        self.loop, self.folder, self.numbers = asyncio.new_event_loop(), folder, count()
        asyncio.set_event_loop(self.loop)
        self.client, self.published = LanguageClient("editor", "1"), asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda said: self.published.put_nowait(said))
        self.wait(self.client.start_io(sys.executable, "-m", "demur", "lsp"))
        self.offers = self.ask("initialize", types.InitializeParams(types.ClientCapabilities())).capabilities

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 120))

    def ask(self, request, params):
        return self.wait(getattr(self.client, f"{request}_async")(params))

    def tell(self, notice, params):
        """Gives the diagnostics that follow."""

        async def send():
            getattr(self.client, notice)(params)
            return list((await self.published.get()).diagnostics)

        return self.wait(send())

    def open(self, text):
        self.file = types.TextDocumentIdentifier((self.folder / f"my file {next(self.numbers)}.policy").as_uri())
        item = types.TextDocumentItem(self.file.uri, "demur", 0, text)
        return self.tell("text_document_did_open", types.DidOpenTextDocumentParams(item))

    def change(self, text):
        file = types.VersionedTextDocumentIdentifier(1, self.file.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        return self.tell("text_document_did_change", types.DidChangeTextDocumentParams(file, changes))


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("policies"))
    yield editor
    editor.ask("shutdown", None)
    editor.client.exit(None)
    editor.wait(editor.client.stop())
    editor.loop.close()


def test_diagnostics_follow_the_typing(editor):
    (found,) = editor.open(TEXT)
    assert (found.code, found.range) == ("E302", place(1, "70"))
    assert "did you mean `70%`?" in found.message
    assert editor.change(TEXT.replace("70", "70%")) == []
    assert "1,000,000 characters" in editor.change("#" * 1_000_001)[0].message


def test_completion_replaces_the_half_typed_word(editor):
    editor.open(TEXT.replace("r=70", "spe"))
    start = place(1, "r=70").start
    cursor = types.Position(1, start.character + 3)
    first, *_ = items = editor.ask("text_document_completion", types.CompletionParams(editor.file, cursor))
    assert [item.label for item in items] == ["r", "specificity", "epsilon"]
    assert first.text_edit.range == types.Range(start, cursor)


@pytest.mark.parametrize(
    ("line", "word", "said"),
    [(1, "argmax", "cardinality"), (1, "r", "widest element wins"), (2, "Θ", "all the classes"), (2, "sets", LINES[1])],
)
def test_hover(editor, line, word, said):
    editor.open(TEXT)
    hover = editor.ask("text_document_hover", types.HoverParams(editor.file, place(line, word).start))
    assert said in hover.contents.value
    assert hover.range == place(line, word)


def test_definitions(editor):
    editor.open(TEXT)
    for word, line in [("𝔸", 0), ("sets", 1)]:
        found = editor.ask("text_document_definition", types.DefinitionParams(editor.file, place(2, word).start))
        assert found == types.Location(editor.file.uri, place(line, word))


def test_a_file_that_is_used(editor):
    (common := editor.folder / "common.policy").write_text("\nevidence near = knn with k=0\n")
    found = editor.open('use "common.policy"\npolicy p = argmax betP using near')
    assert (found[0].range.start.line, "common.policy:2:28" in found[0].message) == (0, True)
    target = editor.ask("text_document_definition", types.DefinitionParams(editor.file, types.Position(1, 31)))
    assert (target.uri, target.range.start) == (common.resolve().as_uri(), types.Position(1, 9))


def test_formatting_keeps_the_line_ends(editor):
    editor.open("classes 😀,B\r\npolicy  p=argmax   betP # 😀")
    params = types.DocumentFormattingParams(editor.file, types.FormattingOptions(4, True))
    (edit,) = editor.ask("text_document_formatting", params)
    assert edit.new_text.startswith("classes 😀, B\r\npolicy p = argmax betP ")
    assert edit.range == types.Range(types.Position(0, 0), types.Position(1, 28))
    editor.change("policy p = (")
    assert not editor.ask("text_document_formatting", params)


def test_semantic_tokens(editor):
    editor.open('classes "😀", B\r\npolicy p = defer')
    data = editor.ask("text_document_semantic_tokens_full", types.SemanticTokensParams(editor.file)).data
    legend = editor.offers.semantic_tokens_provider.legend.token_types
    assert [(*data[at : at + 3], legend[data[at + 3]]) for at in range(0, len(data), 5)] == [
        (0, 0, 7, "keyword"),
        (0, 8, 4, "variable"),
        (0, 6, 1, "variable"),
        (1, 0, 6, "keyword"),
        (0, 7, 1, "variable"),
        (0, 4, 5, "function"),
    ]
