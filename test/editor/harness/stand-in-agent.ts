// Stands in for Copilot Chat, which runs agent files: it answers with the agent's name and the Ralph tools that it was given.
export const standInAgent = {
  "package.json": JSON.stringify({
    name: "stand-in",
    version: "1.0.0",
    publisher: "ralph-tests",
    main: "./extension.cjs",
    engines: { vscode: "^1.114.0" },
    activationEvents: ["*"],
    enabledApiProposals: ["defaultChatParticipant", "chatParticipantAdditions", "chatParticipantPrivate"],
    contributes: {
      chatParticipants: [
        { id: "stand-in", name: "standIn", isDefault: true, modes: ["agent", "ask", "edit"] },
      ],
    },
  }),
  "extension.cjs": `exports.activate = () => void require("vscode").chat.createChatParticipant("stand-in", (request, context, stream) => {
    const tools = [...request.tools].filter(([, isOn]) => isOn).map(([tool]) => tool.name ?? tool);
    stream.markdown(request.modeInstructions2?.name + " has: " + tools.filter((name) => name.startsWith("ralph_")).sort().join(" "));
  });`,
};
