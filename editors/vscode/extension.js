const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("demur").get("path"), args: ["lsp"] };
  client = new LanguageClient("demur", "Demur", server, { documentSelector: [{ language: "demur" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
