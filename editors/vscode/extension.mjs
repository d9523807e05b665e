// Starts "arrowcheck lsp" for .ioa files. All that the editor shows comes from that server.
import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @param {import("vscode").ExtensionContext} context */
export async function activate(context) {
  const command = workspace.getConfiguration("arrowcheck").get("path", "arrowcheck");
  const client = new LanguageClient(
    "arrowcheck",
    { command, args: ["lsp"] },
    {
      documentSelector: [{ language: "ioa" }],
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.ioa") },
    },
  );
  context.subscriptions.push(client);
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`"${command} lsp" did not start. Install arrowcheck, or set arrowcheck.path.`);
  }
}
