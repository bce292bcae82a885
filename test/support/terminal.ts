import { join } from "node:path";
import { shellWord } from "../../lib/render/quote/shell.ts";
import { folderWith } from "./folders.ts";
import { run, succeed, until } from "./programs.ts";

/** A command in a real terminal, on a tmux server of its own. */
export async function inTerminal(command, { cwd, env } = {}) {
  const server = ["-S", join(folderWith(), "tmux"), "-f", "/dev/null", "-u"];
  const line = `${shellWord(command)}; echo "[exit $?]"; read -r _`;
  await succeed("tmux", [...server, "new-session", "-d", "-x", "160", "-y", "400", "bash", "-c", line], { cwd, env });
  const screen = async () => (await succeed("tmux", [...server, "capture-pane", "-p", "-J", "-S", "-"])).trimEnd();
  let last = "";
  const waitFor = (what, find) => until(what, async () => find((last = await screen())), { log: () => last });
  const press = (...keys) => succeed("tmux", [...server, "send-keys", ...keys]);
  const questionOn = (text) => /(?:^|\n)\? ([^\n]*)(?![^]*\n[?✔] )/.exec(text)?.[1];
  return {
    screen,
    press,
    type: (text) => press("-l", text),
    shows: (fragment) => waitFor(fragment, (text) => text.includes(fragment)),
    /** Waits for a question after the first `answered` ones. Undefined once the command has ended. */
    question: async (answered) =>
      (
        await waitFor(`question ${answered + 1}`, (text) =>
          text.includes("[exit ")
            ? {}
            : (text.match(/^✔ /gm) ?? []).length >= answered && questionOn(text) && { text: questionOn(text) },
        )
      ).text,
    status: async () => Number(await waitFor("the end", (text) => /\[exit (\d+)\]/.exec(text)?.[1])),
    close: () => run("tmux", [...server, "kill-server"]),
  };
}
